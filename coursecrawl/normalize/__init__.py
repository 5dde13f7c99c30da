"""From raw text to one vocabulary. Pure: no network, no database."""
