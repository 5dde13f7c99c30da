"""Feeds, OPML and static pages under public/."""
