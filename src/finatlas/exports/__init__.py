"""Scenes and tables as files."""
