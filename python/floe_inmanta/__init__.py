"""Runs Inmanta projects on floe, with inmanta-core's plugin loader and exporter.

FLOE_COMPILER imports it before pytest can rewrite its assertions, hence PYTEST_DONT_REWRITE.
"""
