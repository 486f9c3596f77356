"""One adapter for each document format, which turns the text of a file into blocks."""
