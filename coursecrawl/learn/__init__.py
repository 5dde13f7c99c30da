"""From examples, or from a listing alone, to a rule."""
