"""The time to reach the best known value with 99% confidence, on one thread, beside dwave-samplers."""

import math
import time
from dataclasses import dataclass
from statistics import geometric_mean, median
from typing import Any

from bench import instances
from bench.harness import Harness, solved
from bench.instances import Bare
from bench.peers import builders, samplers
from bench.table import duration, objective

INSTANCES = ["G1", "G6", "G11", "G43", "bqp500_1", "bqp1000_1"]
TARGET = 50
RISK = 0.01
MOST_RUNS = 100
# With this many hits, a rate of success is known to about a fifth.
ENOUGH_HITS = 25
TUNED_SWEEPS = (200, 1000, 5000)
QUEENS_BETA_RANGE = (2, 12)


@dataclass(frozen=True)
class Estimate:
    """With no hit, `seconds` is what one hit would have given, and stands for a lower bound."""

    seconds: float
    hits: int
    tries: int

    def __str__(self) -> str:
        return f"{'' if self.hits else 'over '}{duration(self.seconds)} ({self.hits} of {self.tries})"


def run(harness: Harness) -> None:
    table = harness.table(
        "Time to the best known value with 99% confidence, on one thread (hits of tries)",
        *("instance", "value", "quboc: median", "99%", "dwave-samplers", "ratio", "tuned", "ratio"),
    )
    absent = harness.absent("dwave-samplers")
    ratios = []
    for name in filter(harness.wants, INSTANCES):
        instance = instances.bare(harness, name)
        with table.row(instance.name) as cells:
            best = instance.best if instance.best is not None else best_found(harness, instance)
            cells.append(objective(best))
            ours = our_estimate(harness, instance.arguments, best, cells)
            if absent:
                cells.append(absent)
                continue
            spins = samplers.load(instance.path, instance.format).change_vartype("SPIN")
            default = peer_estimate(spins, -best, harness.seconds)
            tuned = min(default, tuned_estimate(spins, -best, harness.seconds), key=rank)
            cells += [str(default), ratio(harness, default, ours), str(tuned), ratio(harness, tuned, ours)]
            ratios.append(default.seconds / ours.seconds if ours.hits else 0)
    if len(ratios) == len(INSTANCES):
        with table.row("geometric mean") as cells:
            cells += [*[""] * 4, harness.score.at_least(geometric_mean(ratios) if all(ratios) else 0, TARGET)]

    if harness.wants("queens-100"):
        with table.row("queens-100") as cells:
            cells.append("a solution")
            ours = our_estimate(harness, ["queens.qubo", "-p", "N=100", "--solver", "sa"], None, cells)
            if absent:
                cells.append(absent)
            else:
                spins = builders.dimod_queens(100).change_vartype("SPIN")
                default = peer_estimate(spins, 0, harness.seconds)
                tuned = peer_estimate(spins, 0, harness.seconds, beta_range=QUEENS_BETA_RANGE)
                cells += [
                    str(default),
                    ratio(harness, default, ours),
                    str(tuned),
                    ratio(harness, tuned, ours, 1),
                ]


def rank(estimate: Estimate) -> tuple[bool, float]:
    return estimate.hits == 0, estimate.seconds


def ratio(harness: Harness, theirs: Estimate, ours: Estimate, target: float | None = None) -> str:
    if not ours.hits:
        return harness.score.at_least(0, target)
    return ("" if theirs.hits else "over ") + harness.score.at_least(theirs.seconds / ours.seconds, target)


def best_found(harness: Harness, instance: Bare) -> float:
    return float(harness.solve(*instance.arguments, "--time", f"{harness.seconds}s").report["objective"])


def our_estimate(harness: Harness, arguments: list[object], best: float | None, cells: list[str]) -> Estimate:
    """Runs seed after seed to the goal, each as a whole process, and adds quboc's two cells."""
    goal = [] if best is None else ["--target", objective(best)]
    times: list[float] = []
    hits = 0
    while len(times) < MOST_RUNS and sum(times) < harness.seconds:
        seed = len(times) + 1
        run = harness.solve(
            *arguments, *goal, "--time", f"{harness.seconds}s", "--threads", 1, "--seed", seed
        )
        times.append(run.seconds)
        hits += solved(run) and (best is None or run.report["objective"] >= best)

    if hits == MOST_RUNS:
        seconds = sorted(times)[round((1 - RISK) * MOST_RUNS) - 1]
    else:
        # Too few runs to read the percentile off: fit an exponential wait after a fixed start, without bias.
        start = min(times) if hits > 1 else 0
        wait = sum(t - start for t in times) / max(hits - 1, 1)
        seconds = start - wait / len(times) * (hits > 1) - math.log(RISK) * wait
    estimate = Estimate(seconds, hits, len(times))
    cells += [duration(median(times)), str(estimate)]
    return estimate


def peer_estimate(spins: Any, energy: float, budget: float, **settings: object) -> Estimate:
    """One call's set-up, plus the reads that 99% takes (Rønnow et al., Science 345, 420, 2014)."""
    from dwave.samplers import SimulatedAnnealingSampler

    hits = tries = 0
    sampling = setup = 0.0
    while hits < ENOUGH_HITS and sampling < budget:
        reads = max(1, min(tries, int((budget - sampling) * tries / sampling))) if tries else 1
        start = time.perf_counter()
        samples = SimulatedAnnealingSampler().sample(spins, num_reads=reads, seed=tries + 1, **settings)
        seconds = samples.info["timing"]["sampling_ns"] / 1e9
        if not tries:
            setup = time.perf_counter() - start - seconds
            settings["beta_range"] = samples.info["beta_range"]
        hits += int((samples.record.energy <= energy + 1e-6).sum())
        tries += reads
        sampling += seconds
    success = max(hits, 1) / tries
    needed = math.log(RISK) / math.log(1 - success) if success < 1 - RISK else 1
    return Estimate(setup + needed * sampling / tries, hits, tries)


def tuned_estimate(spins: Any, energy: float, budget: float) -> Estimate:
    """The best of a few lengths of anneal, each starting where a spin glass of these couplings freezes."""
    from dwave.samplers.sa.sampler import default_beta_range

    freezing = math.sqrt(2 * sum(bias**2 for bias in spins.quadratic.values()) / spins.num_variables)
    beta_range = (1 / freezing, default_beta_range(spins)[1])
    share = budget / len(TUNED_SWEEPS)
    return min(
        (peer_estimate(spins, energy, share, num_sweeps=n, beta_range=beta_range) for n in TUNED_SWEEPS),
        key=rank,
    )
