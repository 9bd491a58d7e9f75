"""What the extractors know of Spanish, English and French."""
