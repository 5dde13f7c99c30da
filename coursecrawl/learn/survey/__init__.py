"""Looking around a site, to tell its resources from its listings and its other pages."""
