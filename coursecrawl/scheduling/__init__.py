"""Running sites when they are due, here or on scrapyd nodes."""
