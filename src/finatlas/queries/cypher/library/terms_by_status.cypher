// Terms by their state of review: candidate, accepted or rejected.
// {"status": "candidate"}
MATCH (t:Term {status: $status})
RETURN t.label AS term, t.language AS language, t.definition AS definition, t.source AS source
ORDER BY t.frequency DESC, term LIMIT 200
