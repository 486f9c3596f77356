"""Prove that a design's rules, code, documents and issues agree."""
