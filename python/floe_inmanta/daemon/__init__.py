"""The process that stays warm, and forks a child for each compile."""
