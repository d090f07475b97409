"""One module to a suite. Each has a `run(harness)` that prints its tables."""
