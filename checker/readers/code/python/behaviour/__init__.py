"""Read the behaviour of a Python function: the interpreter, with a symbol wherever it would have an unread value."""
