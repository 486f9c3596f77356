"""Faults of a rule file by itself: cycles, conflicts, gaps, overlaps and undefined values."""
