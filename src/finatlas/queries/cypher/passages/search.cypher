CALL db.index.fulltext.queryNodes('passages', $lucene) YIELD node
WHERE $exact IS NULL OR node.text =~ $exact
RETURN collect(node.id) AS ids
