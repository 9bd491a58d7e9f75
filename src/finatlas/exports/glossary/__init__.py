"""Writing glossaries: CSV, Excel, TBX and SKOS, each so that reading it gives the same entries."""
