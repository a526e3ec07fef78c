"""`floe crosscheck`: compiles a project with both compilers and compares the results."""
