"""Design questions about one name: how it grows, what it is sensitive to, where it is best, and how it looks.

SymPy finds the limits, derivatives and roots. The prover or the exact evaluator then confirms each answer.
"""
