// The terms of a language with the highest eigenvector centrality.
// {"language": "es"}
MATCH (t:Term {language: $language})
RETURN t.label AS term, t.eigenvector AS eigenvector
ORDER BY eigenvector DESC, term LIMIT 50
