MATCH (:Concept {name: $concept, taxonomy: $taxonomy})<-[:BROADER*0..]-(:Concept)<-[a:ABOUT]-(s:Sentence)
MATCH (s)-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents)
  AND ($languages IS NULL OR p.language IN $languages)
UNWIND a.terms AS term
WITH s, p, d, collect(DISTINCT term) AS terms
ORDER BY size(terms) > 1 DESC, s.sustainable_score DESC, d.name, p.position, s.start SKIP $skip LIMIT $limit
RETURN s.text AS text, d.name AS document, s.page AS page, p.heading AS heading, d.company AS company, d.year AS year,
  s.environmental AS environmental, s.social AS social, s.governance AS governance, s.sustainable_score AS score,
  COLLECT { MATCH (s)-[:ABOUT]->(c:Concept {taxonomy: $taxonomy}) RETURN c.name ORDER BY c.name } AS concepts,
  COLLECT { UNWIND terms AS term RETURN term ORDER BY term } AS terms
