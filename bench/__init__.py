"""Benchmarks of quboc beside its peers. See README.md."""
