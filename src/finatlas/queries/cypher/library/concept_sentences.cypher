// What companies say about a concept.
// {"concept": "Emissions"}
MATCH (:Concept {name: $concept})<-[:ABOUT]-(s:Sentence)-[:IN]->(:Paragraph)-[:IN]->(d:Document)
RETURN d.company AS company, d.year AS year, s.page AS page, s.text AS text
ORDER BY company, year, text LIMIT 200
