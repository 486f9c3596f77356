"""Write reports, with one module for each output format."""
