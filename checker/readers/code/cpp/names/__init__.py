"""What a name means: declarations, scopes, types as written, templates and overloads."""
