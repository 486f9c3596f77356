"""The English and Chinese words that the reader knows, listed by the part that they play in a sentence."""
