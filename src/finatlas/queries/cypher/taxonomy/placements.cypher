MATCH (t:Term)-[p:PLACED_IN]->(c:Concept)
WHERE t.id IN $terms
RETURN t.id AS id, c.taxonomy AS taxonomy, c.name AS concept, p.rank AS rank, p.score AS score, p.source AS source,
       coalesce(p.nearest, []) AS nearest
