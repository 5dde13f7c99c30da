"""Full-text search: the index, what typed words mean, ranked results with counts, and snippets."""
