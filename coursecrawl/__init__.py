"""Feeds by grade and subject from courseware sites that have none."""

__version__ = "0.1.0"
