MATCH (t:Term)-[:PLACED_IN {rank: 1}]->(c:Concept)
RETURN collect(t.id) AS id, collect(c.name) AS concept
