"""The peers' heuristics. A search takes a file, a budget and a seed, and returns the best it found."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from bench.process import Failure, measure

# TabuSampler holds several dense copies of the matrix.
TABU_MAX_VARIABLES = 10_000
SHORTEST_ANNEAL = 16


@dataclass(frozen=True)
class Task:
    path: Path
    format: str
    seconds: float
    # A search that can stop early does so at this energy.
    lowest_energy: float | None


@dataclass(frozen=True)
class Found:
    energy: float
    sample: dict[str, int] = field(default_factory=dict)


Search = Callable[[Task, int], Found]


def load(path: Path, file_format: str) -> Any:
    """A dimod BQM. The energy of a maxcut or mqlib file is its objective, negated."""
    import dimod

    if file_format == "bqm-file":
        with path.open("rb") as file:
            return dimod.BQM.from_file(file)
    header, *entries = (line.split() for line in path.read_text().splitlines() if line.strip())
    bqm = dimod.BQM(int(header[0]), "BINARY")
    for first, second, text in entries:
        i, j, weight = int(first) - 1, int(second) - 1, float(text)
        if file_format == "maxcut":
            bqm.add_linear_from([(i, -weight), (j, -weight)])
            bqm.add_quadratic(i, j, 2 * weight)
        elif i == j:
            bqm.add_linear(i, -weight)
        else:
            bqm.add_quadratic(i, j, -2 * weight)
    return bqm


def best_of_copies(search: Search, task: Task, copies: int, round_number: int = 0) -> Found:
    """Gives a single-threaded peer several threads, as independent copies with seeds of their own."""
    seeds = range(round_number * copies + 1, (round_number + 1) * copies + 1)
    try:
        with ProcessPoolExecutor(copies) as pool:
            return min(pool.map(partial(search, task), seeds), key=lambda found: found.energy)
    except BrokenProcessPool as error:
        raise Failure("the peer's process died") from error


def lengthening_anneals(anneal: Callable[[int, int], Any], task: Task, seed: int) -> Found:
    """Spends the budget on anneals that double in length, the last cut to the time that is left."""
    deadline = time.perf_counter() + task.seconds
    reads: list[Any] = []
    sweeps = SHORTEST_ANNEAL
    while sweeps >= SHORTEST_ANNEAL:
        start = time.perf_counter()
        reads.append(anneal(sweeps, 1000 * seed + len(reads)).first)
        end = time.perf_counter()
        if task.lowest_energy is not None and reads[-1].energy <= task.lowest_energy:
            break
        sweeps = int(sweeps * min(2, (deadline - end) / (end - start)))
    best = min(reads, key=lambda read: read.energy)
    return Found(best.energy, {label: int(spin > 0) for label, spin in best.sample.items()})


def dwave_annealer(task: Task, seed: int) -> Found:
    from dwave.samplers.sa.sampler import SimulatedAnnealingSampler, default_beta_range

    spins = load(task.path, task.format).change_vartype("SPIN")
    sample = partial(SimulatedAnnealingSampler().sample, spins, beta_range=default_beta_range(spins))
    return lengthening_anneals(lambda sweeps, stream: sample(num_sweeps=sweeps, seed=stream), task, seed)


def openjij_annealer(task: Task, seed: int) -> Found:
    import openjij

    spins = load(task.path, task.format).change_vartype("SPIN")
    model = openjij.BinaryQuadraticModel(
        dict(spins.linear), dict(spins.quadratic), spins.offset, "SPIN", sparse=True
    )
    sample = partial(openjij.SASampler().sample, model)
    return lengthening_anneals(lambda sweeps, stream: sample(num_sweeps=sweeps, seed=stream), task, seed)


def dwave_tabu(task: Task, seed: int) -> Found:
    from dwave.samplers import TabuSampler

    bqm = load(task.path, task.format)
    threshold = None if task.lowest_energy is None else task.lowest_energy - bqm.offset
    samples = TabuSampler().sample(
        bqm, timeout=round(task.seconds * 1000), energy_threshold=threshold, seed=seed
    )
    return Found(samples.first.energy)


def mqlib(heuristic: str, task: Task, seed: int) -> Found:
    source = "-fM" if task.format == "maxcut" else "-fQ"
    command = ["MQLib", source, task.path, "-h", heuristic, "-r", task.seconds, "-s", seed, "-nv"]
    # The line ends: best value, seconds, [history].
    best = measure(command, task.path.parent).output.rsplit(",", 3)[1]
    return Found(-float(best))
