// Organisations that hold a role for more than one filer.
// {"role": "trustee"}
MATCH (e:Entity)-[:HAS_ROLE {role: $role, validated: true}]->(filer:Entity)
WITH e, collect(DISTINCT filer.name) AS filers WHERE size(filers) > 1
RETURN e.name AS entity, filers ORDER BY size(filers) DESC, entity
