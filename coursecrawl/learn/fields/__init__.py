"""Choosing the finders that reproduce a field's examples."""
