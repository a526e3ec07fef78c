"""floe's benchmarks. docs/performance.md has the method and the results."""
