"""Turn C++ files into syntax trees: tokenize, preprocess, and parse in a way that tolerates missing headers."""
