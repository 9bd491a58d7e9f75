// Contracts without a clause of some label.
// {"label": "exclusivity"}
MATCH (d:Document {kind: 'contract'})
WHERE NOT (:Clause {label: $label})-[:IN]->(d)
RETURN d.name AS document, d.company AS company ORDER BY document
