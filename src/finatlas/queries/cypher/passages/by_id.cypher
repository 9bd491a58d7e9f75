UNWIND range(0, size($ids) - 1) AS place
MATCH (p:Paragraph {id: $ids[place]})-[:IN]->(d:Document)
RETURN d.name AS document, p.page AS page, p.heading AS heading, p.text AS text,
       d.company AS company, d.year AS year, p.language AS language, p.id AS id
ORDER BY place
