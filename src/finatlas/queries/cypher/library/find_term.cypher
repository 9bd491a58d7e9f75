// Terms that have a word or phrase in any of their forms, whatever its case and accents.
// {"text": "credito"}
CALL db.index.fulltext.queryNodes('terms', '"' + replace(replace($text, '\\', ' '), '"', ' ') + '"') YIELD node AS t
RETURN t.label AS term, t.language AS language, t.frequency AS frequency, t.id AS id
ORDER BY frequency DESC, id
