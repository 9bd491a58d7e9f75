"""Files into tables: reading, languages and the extractors."""
