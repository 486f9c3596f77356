"""Read what a document says about the names that it defines itself, and the steps of its derivations.

The names are found first (`spellings.py`). The document is then read as if a rule file declared them: those that get a
formula as quantities, and the others as inputs. `checks/documents/own/` works through the result in order.
"""
