"""Read all that a function does, with a symbol for each thing that cannot be known, so that `diff` can compare it.

A `code` entry asks for some values, and one that rests on an unknown is unread. Two revisions of a function can be
compared without knowing their unknowns, as long as these are the same on both sides. So here each unknown records how
it came about: `lib.free(device)` is "the call of `lib.free` with the operand `device`".

`symbols.py` has those records, `recorder.py` makes them, and `result.py` is what a reading gives. Each front end has a
`behaviour` package that says where its symbols come from.
"""
