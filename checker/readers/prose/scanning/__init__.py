"""Turn the text of a passage into tokens, after masking what only looks like a formula."""
