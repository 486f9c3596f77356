"""What the `given` of an entry sets in C++: expressions, matched as syntax, and storage, matched by identity."""
