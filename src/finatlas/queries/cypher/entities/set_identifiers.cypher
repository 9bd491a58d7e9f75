UNWIND $rows AS row
MATCH (e:Entity {id: row.id})
SET e.lei = row.lei, e.cik = row.cik, e.rssd = row.rssd
