UNWIND $terms AS decided
MATCH (t:Term {id: decided.id})
SET t.status = decided.status,
    t.label = coalesce(decided.label, head(t.forms), t.label),
    t.definition = decided.definition,
    t.source = decided.source,
    t.merged_into = decided.merged_into
