"""Each module prints a measurement beside its peer. See docs/measurements.md."""
