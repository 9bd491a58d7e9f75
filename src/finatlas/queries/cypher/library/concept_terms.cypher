// The terms placed in a concept, or in any concept below it.
// {"concept": "Emissions"}
MATCH (t:Term)-[place:PLACED_IN {rank: 1}]->(c:Concept)-[:BROADER*0..]->(:Concept {name: $concept})
RETURN t.label AS term, t.language AS language, c.name AS concept, place.score AS score
ORDER BY t.frequency DESC, term LIMIT 200
