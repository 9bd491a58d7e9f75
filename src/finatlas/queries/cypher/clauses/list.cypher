MATCH (c:Clause)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents) AND ($labels IS NULL OR c.label IN $labels)
RETURN d.name AS document, c.label AS label, c.page AS page, c.score AS score, c.heading AS heading, c.text AS text,
       COLLECT { MATCH (c)-[:MENTIONS]->(e:Entity) RETURN e.name ORDER BY e.name } AS parties,
       COLLECT {
         MATCH (c)-[m:MENTIONS]->(t:Term) WHERE t.status <> 'rejected'
         RETURN t.label ORDER BY m.count * t.termhood DESC, t.id LIMIT $terms
       } AS terms,
       c.first AS first, c.start AS start, c.last AS last, c.end AS end
ORDER BY document, first, start, label
