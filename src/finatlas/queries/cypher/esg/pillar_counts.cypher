MATCH (s:Sentence)-[:IN]->(p:Paragraph)-[:IN]->(d:Document)
WHERE ($documents IS NULL OR d.name IN $documents)
  AND ($languages IS NULL OR p.language IN $languages)
RETURN d.name AS name, sum(toInteger(s.environmental)) AS environmental, sum(toInteger(s.social)) AS social,
  sum(toInteger(s.governance)) AS governance, count(s) AS sustainable
