"""C and C++, read with no compiler and with headers missing."""
