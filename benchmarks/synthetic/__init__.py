"""A seeded generator of Inmanta projects shaped like a large production one."""
