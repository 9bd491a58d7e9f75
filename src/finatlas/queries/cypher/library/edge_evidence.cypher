// The paragraphs behind the link between two terms.
// {"first": "riesgo de crédito", "second": "tasa de morosidad"}
MATCH (:Term {label: $first})<-[:MENTIONS]-(p:Paragraph)-[:MENTIONS]->(:Term {label: $second}), (p)-[:IN]->(d:Document)
RETURN d.name AS document, p.page AS page, p.text AS text
ORDER BY document, p.position LIMIT 100
