// Long paragraphs that recur, almost unchanged, in several documents.
// {"documents": 3}
MATCH (p:Paragraph)-[:IN]->(d:Document) WHERE size(p.text) > 200
WITH p.duplicate_group AS copies, count(DISTINCT d) AS documents, min(p.text) AS text
WHERE documents >= $documents
RETURN documents, text ORDER BY documents DESC, text LIMIT 50
