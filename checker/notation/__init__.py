"""One formula grammar for rule files and documents, and units."""
