"""Reviewing the dictionaries: what they do not know, deciding it, and applying them again."""
