"""Edit the worked designs, and judge each edit without the checker: only `checking.py` imports from it."""
