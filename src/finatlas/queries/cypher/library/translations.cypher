// A bilingual word list.
// {"from": "es", "to": "en"}
MATCH (a:Term {language: $from})-[:TRANSLATES]-(b:Term {language: $to})
RETURN a.label AS term, b.label AS translation, a.frequency AS frequency
ORDER BY frequency DESC, term
