"""A statement that prints once in each round of the queue, so that a step more or less shows."""


def clock(label: str, ticks: int, start: str = "0") -> str:
    """It starts once the expression `start` has a value."""
    text = start
    for tick in range(ticks):
        text = f'std::print(["{label}", {tick}, {text}])'
    return text
