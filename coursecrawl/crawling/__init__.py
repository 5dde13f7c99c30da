"""One run of one site: what to fetch, and whether the run was healthy."""
