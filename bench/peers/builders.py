"""The compile suite's QUBOs, written as a practised user of dimod or PyQUBO would write them.

This runs as a process of its own, so that the peak memory is the peer's:
python -m bench.peers.builders PEER PROBLEM DATA OUTPUT
"""

import importlib
import json
import sys
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

Matrix = list[list[int]]


def lines(n: int) -> Matrix:
    """The rows and the columns of a board whose cells are numbered row by row."""
    return [list(range(r * n, r * n + n)) for r in range(n)] + [list(range(c, n * n, n)) for c in range(n)]


def diagonals(n: int) -> Matrix:
    cells = defaultdict(list)
    for cell in range(n * n):
        row, column = divmod(cell, n)
        cells["down", column - row].append(cell)
        cells["up", column + row].append(cell)
    return [diagonal for diagonal in cells.values() if len(diagonal) > 1]


def dimod_permutation(n: int, weight: int) -> Any:
    import dimod

    bqm = dimod.BQM(n * n, "BINARY")
    for line in lines(n):
        bqm.add_linear_equality_constraint([(cell, 1) for cell in line], weight, -1)
    return bqm


def dimod_queens(N: int) -> Any:
    bqm = dimod_permutation(N, 1)
    bqm.add_quadratic_from((u, v, 1) for diagonal in diagonals(N) for u, v in combinations(diagonal, 2))
    return bqm


def dimod_tour(dist: Matrix) -> Any:
    n = len(dist)
    bqm = dimod_permutation(n, max(map(max, dist)) + 1)
    legs = [(a, b, dist[a][b]) for a in range(n) for b in range(n) if a != b]
    for step in range(n):
        here, there = step * n, (step + 1) % n * n
        bqm.add_quadratic_from((here + a, there + b, length) for a, b, length in legs)
    return bqm


def dimod_partition(numbers: list[int]) -> Any:
    import dimod

    bqm = dimod.BQM(len(numbers), "BINARY")
    bqm.add_linear_equality_constraint([(i, 2 * a) for i, a in enumerate(numbers)], 1, -sum(numbers))
    return bqm


def pyqubo_permutation(n: int) -> tuple[list[Any], Any]:
    """The bits and their penalty. A plain list is quicker to index than pyqubo.Array."""
    from pyqubo import Binary

    x = [Binary(f"x{cell}") for cell in range(n * n)]
    return x, sum((sum(x[cell] for cell in line) - 1) ** 2 for line in lines(n))


def pyqubo_queens(N: int) -> Any:
    x, penalty = pyqubo_permutation(N)
    return penalty + sum(sum(x[u] * x[v] for u, v in combinations(diagonal, 2)) for diagonal in diagonals(N))


def pyqubo_tour(dist: Matrix) -> Any:
    n = len(dist)
    x, penalty = pyqubo_permutation(n)
    length = sum(
        x[step * n + a] * sum(dist[a][b] * x[(step + 1) % n * n + b] for b in range(n) if b != a)
        for step in range(n)
        for a in range(n)
    )
    return length + (max(map(max, dist)) + 1) * penalty


def pyqubo_partition(numbers: list[int]) -> Any:
    from pyqubo import Spin

    return sum(a * Spin(f"s{i}") for i, a in enumerate(numbers)) ** 2


BUILDERS: dict[str, dict[str, Any]] = {
    "dimod": {"queens": dimod_queens, "tour": dimod_tour, "partition": dimod_partition},
    "pyqubo": {"queens": pyqubo_queens, "tour": pyqubo_tour, "partition": pyqubo_partition},
}


def main(peer: str, problem: str, data: str, output: str) -> None:
    importlib.import_module(peer)
    parameters = json.loads(Path(data).read_text())
    start = time.perf_counter()
    model = BUILDERS[peer][problem](**parameters)
    if peer == "dimod":
        # json.dumps encodes in C, where json.dump does not.
        Path(output).write_text(json.dumps(model.to_serializable()))
        seconds = time.perf_counter() - start
        couplers = model.num_interactions
    else:
        qubo, _ = model.compile().to_qubo()
        seconds = time.perf_counter() - start
        couplers = sum(u != v for u, v in qubo)
    print(json.dumps({"seconds": seconds, "couplers": couplers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
