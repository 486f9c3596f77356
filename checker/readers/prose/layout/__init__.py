"""Cut blocks into passages, the runs of text that are read as one. Tables are rewritten as sentences."""
