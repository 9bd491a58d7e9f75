"""Contract clauses: 3CEL's labels in Spanish and CUAD's in English, by one mechanism."""
