MATCH (e:Entity)-[:EVIDENCED_BY]->(r:RoleEvidence)-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents)
  AND ($roles IS NULL OR r.role IN $roles)
  AND ($entity IS NULL OR e.id = $entity)
  AND ($filer IS NULL OR r.filer = $filer)
MATCH (f:Entity {id: r.filer})
RETURN f.name AS filer, r.role AS role, e.name AS entity, r.score AS score, r.relevance AS relevance,
  r.validated AS validated, d.name AS document, r.page AS page, d.year AS year, r.text AS text,
  f.id AS filer_id, e.id AS entity_id
ORDER BY score DESC, document, p.position, entity_id, role
