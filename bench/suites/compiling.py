"""From a model's text to BQM JSON on disk, beside dimod by hand and PyQUBO."""

import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bench import instances
from bench.harness import MODELS, ROOT, Harness
from bench.process import Failure, Run, measure, typical
from bench.table import duration, megabytes


@dataclass(frozen=True)
class Case:
    name: str
    model: str | Path
    problem: str
    targets: dict[str, float]


CASES = [
    Case("queens-100", "queens.qubo", "queens", {"dimod": 10, "pyqubo": 100}),
    Case("tour-100", "tsp.qubo", "tour", {"dimod": 10, "pyqubo": 100}),
    Case("tour-matrix-100", MODELS / "tour_matrix.qubo", "tour", {"dimod": 5}),
    Case("partition-1000", "partition.qubo", "partition", {"dimod": 10}),
]


def run(harness: Harness) -> None:
    data = {
        "queens": instances.write_json(harness.scratch / "queens.json", N=100),
        "tour": instances.cities(harness.scratch, 100),
        "partition": instances.numbers(harness.scratch, 1000),
    }

    @cache
    def built_by(peer: str, problem: str) -> Run:
        output = harness.scratch / "peer.json"
        command = [sys.executable, "-m", "bench.peers.builders", peer, problem, data[problem], output]
        runs = harness.repeat(lambda: measure(command, ROOT))
        return typical([replace(run, seconds=run.report["seconds"]) for run in runs])

    table = harness.table(
        "Compiling to BQM JSON, on one thread",
        *("model", "couplers", "quboc", f"on {harness.threads} threads", "peak memory"),
        *("dimod by hand", "ratio", "PyQUBO", "ratio"),
    )
    for case in (case for case in CASES if harness.wants(case.name)):
        with table.row(case.name) as cells:
            arguments = [case.model, "-d", data[case.problem]]
            ours, couplers = harness.compile(*arguments)
            threaded, _ = harness.compile(*arguments, threads=harness.threads)
            limit = 30e6 + 24 * couplers
            memory = harness.score.judge(
                megabytes(ours.peak_bytes), f"≤ {megabytes(limit)}", ours.peak_bytes <= limit
            )
            cells += [f"{couplers:,}", duration(ours.seconds), duration(threaded.seconds), memory]
            for peer in ("dimod", "pyqubo"):
                if reason := harness.absent(peer):
                    cells += [reason, ""]
                    continue
                theirs = built_by(peer, case.problem)
                if theirs.report["couplers"] != couplers:
                    raise Failure(f"{peer} made {theirs.report['couplers']:,} couplers")
                cells.append(f"{duration(theirs.seconds)}, {megabytes(theirs.peak_bytes)}")
                cells.append(harness.score.at_least(theirs.seconds / ours.seconds, case.targets.get(peer)))
