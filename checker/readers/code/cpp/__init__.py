"""The C and C++ front end. It needs no compiler, and works with headers missing.

`source` preprocesses and parses files, `names` resolves names, types, templates and overloads, and `running` interprets
the code on the symbolic executor. `library` models the standard library, and `given` applies an entry's `given`. They
share the state in `machine`, which they take as their first argument, `m`. `read` is the entry point.
"""
