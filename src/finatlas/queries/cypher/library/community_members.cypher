// The Leiden community that a term is in.
// {"term": "corrupción"}
MATCH (:Term {label: $term})-[:IN_COMMUNITY]->(c:Community)<-[place:IN_COMMUNITY]-(t:Term)
RETURN c.label AS community, t.label AS term, place.rank AS rank
ORDER BY community, rank LIMIT 100
