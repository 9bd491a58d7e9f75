"""Training and evaluation of the extractors."""
