"""The example models on published data, and what counts as solving each."""

import math
from dataclasses import dataclass

from bench.harness import Harness, solved
from bench.process import Run

KNAPSACKS = ["f2_l-d_kp_20_878", "f5_l-d_kp_15_375", "knapPI_1_100_1000_1", "knapPI_3_100_1000_1"]

# For these, the index gives a number of colours or clauses, which is not the model's objective.
WITHOUT_OBJECTIVE = ("coloring", "sat")


@dataclass(frozen=True)
class Problem:
    arguments: list[object]
    # None for a model without an objective.
    best: float | None = None
    maximize: bool = False
    # The share of the best value by which an answer may fall short.
    gap: float = 0

    @property
    def goal(self) -> float | None:
        if self.best is None:
            return None
        return self.best + (-1 if self.maximize else 1) * self.gap * abs(self.best)

    def reached_by(self, run: Run) -> bool:
        if not solved(run) or self.goal is None:
            return solved(run)
        value = float(run.report["objective"])
        return math.isclose(value, self.goal) or (value > self.goal) == self.maximize


def sized(model: str, size: int) -> Problem:
    return Problem([f"{model}.qubo", "-p", f"N={size}"])


def published(harness: Harness, model: str, name: str, *flags: str, gap: float = 0) -> Problem | None:
    """A model on a public instance, or None if that is not there. The model "mqlib" is the bare QUBO."""
    data = harness.published(name)
    if data is None:
        return None
    source: list[object] = (
        [data.path, "--from", model] if model == "mqlib" else [f"{model}.qubo", "-d", data.path]
    )
    return Problem([*source, *flags], None if model in WITHOUT_OBJECTIVE else data.best, data.maximize, gap)
