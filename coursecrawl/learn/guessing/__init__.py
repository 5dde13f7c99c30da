"""A site's fields where no values are given: what its resources have in the usual places."""
