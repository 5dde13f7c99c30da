"""The web app: a file for each group of pages."""
