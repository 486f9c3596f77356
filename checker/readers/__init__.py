"""Turn rule files, documents and code into claims."""
