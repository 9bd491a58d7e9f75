MATCH (:Entity {id: $entity})<-[m:MENTIONS]-(p:Paragraph)-[:IN]->(d:Document)
WHERE $documents IS NULL OR d.name IN $documents
RETURN d.name AS document, p.page AS page, p.text AS text
ORDER BY d.year DESC, document, p.position
LIMIT $limit
