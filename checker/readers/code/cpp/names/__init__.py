"""Resolve C++ names as a compiler does: declarations, scopes, types, templates and overloads."""
