"""Each module prints a measurement beside its peer. `python -m benchmarks` runs them all."""
