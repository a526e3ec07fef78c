"""The kinds of part that a program is made of. Each is a function that fills a `Part`."""
