"""Apply an entry's `given` to C++ code. A key is either matched as syntax, or bound to the storage that it names."""
