"""Network mathematics on sparse matrices."""
