"""What the benchmarks share: projects, compilers and measurement."""
