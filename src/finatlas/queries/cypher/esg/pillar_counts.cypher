MATCH (s:Sentence)-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents)
  AND ($languages IS NULL OR p.language IN $languages)
WITH s, d, COLLECT { MATCH (s)-[:ABOUT]->(c:Concept {taxonomy: 'esg'}) RETURN c.pillar } AS linked
UNWIND [pillar IN keys($labels) WHERE s[$labels[pillar]] OR pillar IN linked] AS concept
RETURN d.name AS name, concept, count(*) AS sentences
