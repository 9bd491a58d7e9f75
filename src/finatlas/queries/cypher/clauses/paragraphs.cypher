MATCH (p:Paragraph)-[:IN]->(:Document {name: $document})
RETURN p.position AS position, p.page AS page, p.kind AS kind, p.text AS text
ORDER BY position
