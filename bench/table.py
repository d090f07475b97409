"""Markdown tables that print each row as it is measured, and the score against the targets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bench.process import Failure


@dataclass
class Score:
    met: int = 0
    missed: int = 0
    failed: int = 0

    def judge(self, figure: str, target: str, met: bool) -> str:
        """Counts a figure for or against its target, and returns the cell that says so."""
        if met:
            self.met += 1
            return f"{figure} ({target}: met)"
        self.missed += 1
        return f"{figure} ({target}: **missed**)"

    def at_least(self, ratio: float, target: float | None) -> str:
        if target is None:
            return times(ratio)
        return self.judge(times(ratio), f"≥ {times(target)}", ratio >= target)

    def at_most(self, ratio: float, target: float) -> str:
        return self.judge(times(ratio), f"≤ {times(target)}", ratio <= target)

    def __str__(self) -> str:
        return f"Targets met: {self.met}. Missed: {self.missed}. Rows that failed to run: {self.failed}."


class Table:
    """A table appears with its first row, so one whose instances are all left out prints nothing."""

    def __init__(self, score: Score, title: str, *columns: str) -> None:
        self.score = score
        self.width = len(columns)
        self.heading = f"\n## {title}\n\n| {' | '.join(columns)} |\n{'|---' * self.width}|\n"

    @contextmanager
    def row(self, name: str) -> Iterator[list[str]]:
        """Yields the cells to add to. A Failure ends the row, and not the run."""
        cells = [name]
        try:
            yield cells
        except Failure as failure:
            self.score.failed += 1
            cells.append(f"**failed**: {failure}")
        cells += [""] * (self.width - len(cells))
        print(f"{self.heading}| {' | '.join(cells)} |", flush=True)
        self.heading = ""


def rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def times(ratio: float) -> str:
    return f"{rounded(ratio)}x"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(seconds * 1000)} ms"


def megabytes(size: float) -> str:
    return f"{rounded(size / 1e6)} MB"


def objective(value: float) -> str:
    return f"{value:.10g}"
