"""Numbered schema changes. A released migration is never edited."""
