"""One question in, one verdict out."""
