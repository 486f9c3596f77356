"""The data that readers and checks share: declarations, claims and findings, and the context of a run."""
