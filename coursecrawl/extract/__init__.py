"""From a fetched document to raw fields. Pure: no network, no database."""
