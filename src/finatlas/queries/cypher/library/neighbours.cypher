// The terms most strongly tied to a term.
// {"term": "riesgo de crédito"}
MATCH (:Term {label: $term})-[r:CO_OCCURS]-(other:Term)
RETURN other.label AS term, r.count AS count, r.pmi AS pmi, r.weight AS weight
ORDER BY weight DESC, term LIMIT 50
