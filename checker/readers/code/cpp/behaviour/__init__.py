"""Read the behaviour of a C++ function: the interpreter, with a symbol wherever it would have an unread value."""
