"""All that touches a private name of inmanta-core, or replaces one. `fit` lists those names."""
