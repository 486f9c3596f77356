"""The parts of the standard library that formulas use."""
