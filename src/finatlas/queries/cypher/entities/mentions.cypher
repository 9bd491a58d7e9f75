MATCH (d:Document)<-[:IN]-(:Paragraph)-[m:MENTIONS]->(e:Entity)
WHERE d.name IN $documents
RETURN e.id AS id, sum(m.count) AS mentions, count(DISTINCT d) AS documents
