"""Terminology: finding, scoring and folding terms."""
