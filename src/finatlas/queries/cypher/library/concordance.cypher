// Paragraphs that mention a term, with where they are.
// {"term": "convenio colectivo"}
MATCH (:Term {label: $term})<-[:MENTIONS]-(p:Paragraph)-[:IN]->(d:Document)
RETURN d.name AS document, p.page AS page, p.heading AS heading, p.text AS text
ORDER BY document, p.position LIMIT 100
