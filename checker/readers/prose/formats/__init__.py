"""One adapter for each document format, which turns the text of a file into blocks.

An adapter is a function from text to a list of `Block`. It gives each block the format's inline `Markup`, and a
`SourceMap` back to the file. To add a format, write such a function and choose it by its suffix in `read.py`.
"""

# Of the files that are read with no rule file. A rule file can list any other text file too.
DOCUMENT_SUFFIXES = (".md", ".markdown", ".rst", ".ipynb")
