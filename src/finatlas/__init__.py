"""Turn financial documents in Spanish, English and French into a Neo4j knowledge graph."""
