MATCH (p:Paragraph)
WHERE p.text =~ $exact
RETURN collect(p.id) AS ids
