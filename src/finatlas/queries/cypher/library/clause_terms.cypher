// The terms that clauses of one label use most.
// {"label": "termination"}
MATCH (:Clause {label: $label})-[m:MENTIONS]->(t:Term)
RETURN t.label AS term, sum(m.count) AS mentions
ORDER BY mentions DESC, term LIMIT 50
