"""Checks of what documents and issues say."""
