"""Read a rule file into a `Design`."""
