"""What needs both a site's rule file and its stored data."""
