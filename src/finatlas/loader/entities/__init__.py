"""Organisations, their roles for the filer, and the evidence."""
