"""Reading glossaries: CSV, Excel, TBX and SKOS, all into the same entries."""
