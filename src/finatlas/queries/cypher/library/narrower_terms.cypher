// The terms that specialise a term, at any depth.
// {"term": "deuda"}
MATCH (narrower:Term)-[:NARROWER_THAN*1..4]->(:Term {label: $term})
RETURN DISTINCT narrower.label AS term, narrower.frequency AS frequency
ORDER BY frequency DESC, term
