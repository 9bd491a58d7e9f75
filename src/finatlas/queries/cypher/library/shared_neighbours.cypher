// The terms that two terms both occur with.
// {"first": "riesgo de crédito", "second": "tasa de morosidad"}
MATCH (:Term {label: $first})-[a:CO_OCCURS]-(t:Term)-[b:CO_OCCURS]-(:Term {label: $second})
RETURN t.label AS term, a.weight * b.weight AS strength
ORDER BY strength DESC, term LIMIT 50
