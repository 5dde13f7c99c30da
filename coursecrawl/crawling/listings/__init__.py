"""Reading a site's listings: their links, rows and later pages."""
