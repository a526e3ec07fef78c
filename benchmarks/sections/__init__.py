"""One module for each table of docs/performance.md.

A section has `measure(bench)`, which returns figures that JSON can hold, and `tabulate(figures)`,
which lays them out and checks them against their targets.
"""
