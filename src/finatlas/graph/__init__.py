"""Tables into Neo4j: the managed server, the schema, publishing and GDS."""
