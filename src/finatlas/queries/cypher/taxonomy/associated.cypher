MATCH (c:Concept {id: $concept})-[o:OCCURS_WITH]->(t:Term)
WHERE NOT (t)-[:PLACED_IN {rank: 1}]->(c)
RETURN t.id AS id, o.count AS count, o.pmi AS pmi, o.weight AS weight
