CALL () {
  MATCH (t:Term)-[old:PLACED_IN]->(:Concept {taxonomy: $taxonomy})
  WHERE t.id IN $terms
  DELETE old
}
UNWIND $rows AS row
MATCH (t:Term {id: row.id}), (c:Concept {id: $taxonomy + ':' + row.concept})
CREATE (t)-[:PLACED_IN {rank: row.rank, score: row.score, source: row.source, nearest: row.nearest}]->(c)
