MATCH (s:Sentence)-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents)
  AND ($languages IS NULL OR p.language IN $languages)
  AND (s[$label] OR EXISTS { (s)-[:ABOUT]->(:Concept {taxonomy: 'esg', pillar: $pillar}) })
WITH s, p, d, s[$label + '_score'] AS score ORDER BY score DESC, d.name, p.position, s.start SKIP $skip LIMIT $limit
RETURN s.text AS text, d.name AS document, s.page AS page, p.heading AS heading, d.company AS company, d.year AS year,
  s.environmental AS environmental, s.social AS social, s.governance AS governance, score,
  COLLECT { MATCH (s)-[:ABOUT]->(c:Concept {taxonomy: 'esg'}) RETURN c.name ORDER BY c.name } AS concepts,
  COLLECT {
    MATCH (s)-[a:ABOUT]->(c:Concept {taxonomy: 'esg'}) WHERE c.pillar = $pillar OR $label = 'sustainable'
    UNWIND a.terms AS term RETURN DISTINCT term ORDER BY term
  } AS terms
