// Terms that only one sector uses.
// {"sector": "bank"}
MATCH (t:Term)<-[m:MENTIONS]-(:Paragraph)-[:IN]->(:Document {sector: $sector})
WITH t, sum(m.count) AS mentions WHERE mentions = t.frequency
RETURN t.label AS term, t.language AS language, mentions
ORDER BY mentions DESC, term LIMIT 100
