CALL () {
  MATCH (gone:Concept {taxonomy: $taxonomy})
  WHERE NOT gone.id IN [row IN $rows | row.id]
  DETACH DELETE gone
}
CALL () {
  MATCH (:Concept {taxonomy: $taxonomy})-[old:BROADER]->()
  DELETE old
}
CALL () {
  UNWIND $rows AS row
  MERGE (c:Concept {id: row.id})
  SET c += row
}
UNWIND $rows AS row
MATCH (c:Concept {id: row.id}), (broader:Concept {id: $taxonomy + ':' + row.broader})
CREATE (c)-[:BROADER]->(broader)
