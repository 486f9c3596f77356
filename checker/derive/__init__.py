"""Steps to a closed form, regimes and solving."""
