// Mentions of a term by company and year.
// {"term": "deuda neta"}
MATCH (:Term {label: $term})<-[m:MENTIONS]-(:Paragraph)-[:IN]->(d:Document)
RETURN d.company AS company, d.year AS year, sum(m.count) AS mentions
ORDER BY company, year
