"""A table of figures, and the targets that they miss."""

from dataclasses import dataclass, field


@dataclass
class Table:
    heading: list[str]
    rows: list[list[str]] = field(default_factory=list)
    met: int = 0
    misses: list[str] = field(default_factory=list)

    def add(self, *cells: object) -> None:
        self.rows.append(list(map(str, cells)))

    def expect(self, holds: bool, miss: str) -> None:
        if holds:
            self.met += 1
        else:
            self.misses.append(miss)

    def markdown(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.heading, *self.rows, strict=True)]
        rule = ["-" * width for width in widths]
        lines = [
            f"| {' | '.join(map(str.ljust, row, widths))} |"
            for row in [self.heading, rule, *self.rows]
        ]
        return "\n".join(lines)

    def missed(self) -> str:
        return "".join(f"- Missed: {miss}.\n" for miss in self.misses)


def duration(seconds: float) -> str:
    for unit, name in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= unit:
            return f"{_three_digits(seconds / unit)} {name}"
    return f"{_three_digits(seconds * 1e9)} ns"


def megabytes(size: float) -> str:
    return f"{_three_digits(size / 1e6)} MB"


def spent(cost: dict[str, float]) -> str:
    return f"{duration(cost['cpu_seconds'])}, {megabytes(cost['peak_bytes'])}"


def times(ratio: float) -> str:
    return f"{_three_digits(ratio)}\N{MULTIPLICATION SIGN}"


def _three_digits(number: float) -> str:
    return f"{number:,.{2 if number < 10 else 1 if number < 100 else 0}f}"
