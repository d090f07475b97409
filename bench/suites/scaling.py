"""Compiling at ten times the size may cost twelve times the time and the memory."""

from collections.abc import Callable
from pathlib import Path

from bench import instances
from bench.harness import MODELS, Harness
from bench.table import duration, megabytes, times

ALLOWANCE = 12 / 10


def graph(folder: Path, edges: int) -> Path:
    nodes = edges // 10
    return instances.write_entries(folder / "graph", nodes, instances.random_graph(nodes, edges))


# Two sizes, and the arguments that compile a size, given a folder for its data.
CASES: dict[str, tuple[int, int, Callable[[Path, int], list[object]]]] = {
    "queens": (100, 215, lambda _, n: ["queens.qubo", "-p", f"N={n}"]),
    "tour": (100, 215, lambda folder, n: ["tsp.qubo", "-d", instances.cities(folder, n)]),
    "partition": (1000, 3162, lambda folder, n: ["partition.qubo", "-d", instances.numbers(folder, n)]),
    "long-sum": (100_000, 1_000_000, lambda _, n: [MODELS / "long_sum.qubo", "-p", f"n={n}"]),
    "in-edges": (10_000, 100_000, lambda folder, n: [MODELS / "membership.qubo", "-d", graph(folder, n)]),
    "decimal-matrix": (
        316,
        1000,
        lambda folder, n: [MODELS / "dense_matrix.qubo", "-d", f"Q={instances.decimal_matrix(folder, n)}"],
    ),
}


def run(harness: Harness) -> None:
    table = harness.table(
        "Compiling at ten times the size, on one thread",
        *("model", "size", "couplers", "growth", "time", "growth", "peak memory", "growth"),
    )
    for name in filter(harness.wants, CASES):
        usual, tenfold, arguments = CASES[name]
        with table.row(name) as cells:
            small, few = harness.compile(*arguments(harness.scratch, usual))
            large, many = harness.compile(*arguments(harness.scratch, tenfold))
            limit = ALLOWANCE * many / few
            cells += [
                f"{usual:,} → {tenfold:,}",
                f"{few:,} → {many:,}",
                times(many / few),
                f"{duration(small.seconds)} → {duration(large.seconds)}",
                harness.score.at_most(large.seconds / small.seconds, limit),
                f"{megabytes(small.peak_bytes)} → {megabytes(large.peak_bytes)}",
                harness.score.at_most(large.peak_bytes / small.peak_bytes, limit),
            ]
