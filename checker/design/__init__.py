"""What a project declares, what its sources claim, and what checks find."""
