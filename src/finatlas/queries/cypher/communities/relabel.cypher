MATCH (c:Community)
SET c.label = coalesce($labels[c.id], c.label)
