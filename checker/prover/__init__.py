"""Proves a claim about expressions for all allowed inputs, or finds a small input at which it fails.

Callers use `portfolio.py` and `monotone.py`. `search.py` sets the order of the tactics, and most other modules are one
tactic each. A "goal" is the condition that the claim fails, so a claim is proved when no point satisfies its goal.
"""
