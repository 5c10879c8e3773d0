"""Benchmarks of gogi against peer implementations. `make bench` runs them."""
