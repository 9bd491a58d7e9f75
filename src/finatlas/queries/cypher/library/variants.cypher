// Terms that are written in several ways.
// {"forms": 2}
MATCH (t:Term) WHERE size(t.forms) >= $forms
RETURN t.label AS term, t.forms AS forms, t.frequency AS frequency
ORDER BY size(forms) DESC, term LIMIT 100
