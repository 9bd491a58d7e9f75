// The passages that give organisations a role, best first.
// {"role": "underwriter"}
MATCH (e:Entity)-[:EVIDENCED_BY]->(r:RoleEvidence {role: $role})-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
RETURN e.name AS entity, d.name AS document, p.page AS page, r.score AS score, r.text AS text
ORDER BY score DESC, entity LIMIT 100
