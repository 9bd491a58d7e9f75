"""Taxonomies, and the placement of terms in them."""
