MATCH (t:Term)-[p:PLACED_IN {rank: 1}]->(c:Concept {taxonomy: $taxonomy})
WHERE $concepts IS NULL OR c.name IN $concepts
RETURN t.id AS id, c.taxonomy AS taxonomy, c.name AS concept, p.rank AS rank, p.score AS score, p.source AS source,
       coalesce(p.nearest, []) AS nearest
