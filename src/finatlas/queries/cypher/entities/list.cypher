MATCH (e:Entity)
RETURN e.id AS id, e.name AS name, coalesce(e.aliases, []) AS aliases, e.mentions AS mentions,
  e.documents AS documents, e.lei AS lei, e.cik AS cik, e.rssd AS rssd, e.filing_cik AS filing_cik
