"""Whole-project operations: loading, the cache, baselines, revisions and drafts."""
