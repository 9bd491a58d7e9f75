"""Guess what a document is from what it says."""
