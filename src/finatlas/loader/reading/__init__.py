"""Bytes into paragraphs, whatever the format."""
