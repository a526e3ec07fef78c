"""What the benchmarks share: projects, compilers, measurement and the comparison of models."""
