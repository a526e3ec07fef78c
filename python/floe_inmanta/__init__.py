"""Runs Inmanta projects on floe, with inmanta-core's plugin loader and exporter."""
