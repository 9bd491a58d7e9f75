MATCH (c:Concept {taxonomy: $taxonomy})<-[:BROADER*0..]-(:Concept)<-[:ABOUT]-(s:Sentence)
WHERE c.name IN $concepts
MATCH (s)-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents)
  AND ($languages IS NULL OR p.language IN $languages)
RETURN d.name AS name, c.name AS concept, count(DISTINCT s) AS sentences
