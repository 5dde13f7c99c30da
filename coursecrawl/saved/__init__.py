"""Saved queries, and the digests that tell people of their news."""
