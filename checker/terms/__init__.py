"""Expressions as their authors wrote them, their normal form, ranges, exact evaluation and printing."""
