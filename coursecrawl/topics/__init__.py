"""Scoring resources against a lexicon. Pure: no database and no network."""
