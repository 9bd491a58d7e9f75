MATCH (:Entity {id: $entity})-[o:OCCURS_WITH]->(t:Term)
WHERE t.status <> 'rejected'
RETURN t.label AS term, t.language AS language, o.count AS count, o.pmi AS pmi, o.npmi AS npmi, o.weight AS weight,
  t.id AS id
