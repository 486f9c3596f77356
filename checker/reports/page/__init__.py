"""The parts of the HTML report: its templates, and the geometry of its pictures."""
