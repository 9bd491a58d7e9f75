// The commonest terms of a language.
// {"language": "es"}
MATCH (t:Term {language: $language})
WHERE t.status <> 'rejected'
RETURN t.label AS term, t.frequency AS frequency, t.termhood AS termhood
ORDER BY frequency DESC, term LIMIT 50
