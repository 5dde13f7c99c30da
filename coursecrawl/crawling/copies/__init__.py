"""Kept copies of resources' pages, which an edited rule reads in place of the site."""
