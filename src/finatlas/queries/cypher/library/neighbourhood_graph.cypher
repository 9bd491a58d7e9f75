// A term's strongest neighbours and the links among them, as a graph.
// {"term": "riesgo de crédito"}
MATCH (t:Term {label: $term})-[r:CO_OCCURS]-(other:Term)
WITH t, other ORDER BY r.weight DESC, other.id LIMIT 20
WITH collect(DISTINCT t) + collect(other) AS terms
UNWIND terms AS a
MATCH (a)-[link:CO_OCCURS]->(b) WHERE b IN terms
RETURN a, link, b
