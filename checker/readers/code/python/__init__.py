"""The Python front end: it interprets a module's syntax tree on the symbolic executor, and never runs the code.

`read` is the entry point. `machine` holds the state, which the other modules take as their first argument, `py`.
`statements` and `expressions` have the rule for each kind of syntax, `values` the kinds of value, and `library` the
models of built-in and library functions.
"""
