// Terms whose neighbours lie in many communities.
// {"language": "es"}
MATCH (t:Term {language: $language})-[:CO_OCCURS]-(:Term)-[:IN_COMMUNITY]->(c:Community)
RETURN t.label AS term, count(DISTINCT c) AS communities
ORDER BY communities DESC, term LIMIT 50
