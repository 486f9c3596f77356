"""Markdown documents, read into statements."""
