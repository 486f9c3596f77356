"""Long runs that measure soundness and speed. Each runs as `python -m benchmarks.NAME`."""
