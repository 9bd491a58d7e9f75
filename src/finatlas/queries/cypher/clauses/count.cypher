MATCH (c:Clause)-[:IN]->(d:Document)
WHERE $documents IS NULL OR d.name IN $documents
RETURN d.name AS document, c.label AS label, count(*) AS clauses
