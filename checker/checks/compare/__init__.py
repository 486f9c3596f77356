"""The comparison engine that `check` and `diff` share. Start at `engine.py`."""
