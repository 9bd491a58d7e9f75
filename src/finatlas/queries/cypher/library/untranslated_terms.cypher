// Common terms that have no equivalent in another language yet.
// {"from": "es", "to": "fr"}
MATCH (t:Term {language: $from})
WHERE t.status <> 'rejected' AND NOT (t)-[:TRANSLATES]-(:Term {language: $to})
RETURN t.label AS term, t.frequency AS frequency
ORDER BY frequency DESC, term LIMIT 100
