"""Three small invented sites, served on loopback."""
