"""Check the statements that `readers.prose` finds in documents and issues.

`run` is the entry point. `judge` decides a statement about a declared name, `sums` decides plain arithmetic, and
`findings` words the result.
"""
