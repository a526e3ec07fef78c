"""floe's exporter. Modules get inmanta-core's own classes from it."""
