"""How one site is fetched. Nothing here uses the database."""
