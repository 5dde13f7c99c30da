"""Copies of a home: one archive, or another database."""
