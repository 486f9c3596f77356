"""Turn C++ files into syntax trees. Preprocessing and parsing carry on past missing headers and unknown syntax."""
