// Terms first used in a year.
// {"year": 2024}
MATCH (t:Term)<-[:MENTIONS]-(:Paragraph)-[:IN]->(d:Document)
WITH t, min(d.year) AS first WHERE first = $year
RETURN t.label AS term, t.language AS language, t.frequency AS frequency
ORDER BY frequency DESC, term LIMIT 100
