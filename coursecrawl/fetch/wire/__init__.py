"""One request on the wire. Nothing here knows of sites or rules."""
