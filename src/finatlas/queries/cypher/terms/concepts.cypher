MATCH (t:Term)-[:PLACED_IN {rank: 1}]->(c:Concept)
WHERE $taxonomy IS NULL OR c.taxonomy = $taxonomy
RETURN collect(t.id) AS id, collect(c.name) AS concept
