"""Training and evaluating term extractors."""
