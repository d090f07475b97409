"""The exact solver on one thread, beside Gecode and dimod's ExactSolver, and its memory as it counts."""

import math
import re
import time
from dataclasses import replace
from statistics import median

from bench import instances
from bench.harness import MODELS, Harness
from bench.peers import samplers
from bench.process import Failure, Run, measure, typical
from bench.table import duration, megabytes

SOLUTIONS = {"queens-8": 92, "queens-12": 14_200, "queens-13": 73_712, "magic-4": 7040}
# Gecode's default search, and a tuned one that is also spared printing the solutions.
SEARCHES = ["solve satisfy;", "solve :: int_search(array1d(x), first_fail, indomain_min) satisfy; output [];"]
ENUMERATION_TARGET = 200
# The garbage collector's headroom alone lets a longer run's peak grow a little.
FLAT_MEMORY = 1.5


def run(harness: Harness) -> None:
    counting(harness)
    if harness.wants("dense-22"):
        enumeration(harness)
    if harness.wants("queens-13"):
        memory(harness)


def counting(harness: Harness) -> None:
    table = harness.table(
        "Counting every solution, on one thread",
        *("model", "solutions", "quboc", "nodes", "Gecode: default", "tuned", "ratio to the faster"),
    )
    for name in filter(harness.wants, ["queens-12", "magic-4"]):
        with table.row(name) as cells:
            ours = our_count(harness, name)
            cells += [f"{SOLUTIONS[name]:,}", duration(ours.seconds), f"{ours.report['nodes']:,}"]
            if reason := harness.absent("minizinc"):
                cells.append(reason)
                continue
            theirs = [gecode_count(harness, name, search).seconds for search in SEARCHES]
            cells += [*map(duration, theirs), harness.score.at_least(min(theirs) / ours.seconds, 1)]


def our_count(harness: Harness, name: str) -> Run:
    model, size = name.split("-")
    arguments = [f"{model}.qubo", "-p", f"N={size}", "--solver", "exact", "--all", "--threads", 1]
    ours = typical(harness.repeat(lambda: harness.solve(*arguments)))
    if ours.report.get("count") != SOLUTIONS[name]:
        raise Failure(f"quboc counted {ours.report.get('count')} solutions of {name}")
    return ours


def gecode_count(harness: Harness, name: str, search: str) -> Run:
    """The time is Gecode's own figure for the search, without MiniZinc's translation."""
    model, size = name.split("-")
    solve_item = harness.scratch / "solve.mzn"
    solve_item.write_text(search)
    command = ["minizinc", "--solver", "gecode", "--all-solutions", "--non-unique", "--statistics"]

    def once() -> Run:
        run = measure([*command, "-D", f"N={size}", MODELS / f"{model}.mzn", solve_item], harness.scratch)
        statistics = dict(re.findall(r"%%%mzn-stat: (\w+)=(\S+)", run.output))
        if statistics.get("solutions") != str(SOLUTIONS[name]):
            raise Failure(f"Gecode counted {statistics.get('solutions')} solutions")
        return replace(run, seconds=float(statistics["solveTime"]))

    return typical(harness.repeat(once))


def enumeration(harness: Harness) -> None:
    qubo = instances.dense_qubo(harness.scratch, 22)
    table = harness.table(
        "A dense QUBO's optimum, on one thread", "instance", "quboc", "ExactSolver", "ratio"
    )
    with table.row(qubo.name) as cells:
        ours = typical(
            harness.repeat(lambda: harness.solve(*qubo.arguments, "--solver", "exact", "--threads", 1))
        )
        cells.append(duration(ours.seconds))
        if reason := harness.absent("dimod"):
            cells.append(reason)
            return

        import dimod

        bqm = samplers.load(qubo.path, qubo.format)

        def once() -> float:
            start = time.perf_counter()
            best = -dimod.ExactSolver().sample(bqm).record.energy.min()
            seconds = time.perf_counter() - start
            if ours.report["status"] != "optimal" or not math.isclose(best, ours.report["objective"]):
                raise Failure(
                    f"dimod proves {best}, quboc says {ours.report['status']} {ours.report['objective']}"
                )
            return seconds

        theirs = median(harness.repeat(once))
        cells += [duration(theirs), harness.score.at_least(theirs / ours.seconds, ENUMERATION_TARGET)]


def memory(harness: Harness) -> None:
    table = harness.table("Memory while counting", "model", "solutions", "peak memory", "growth")
    with table.row("queens-8 → queens-13") as cells:
        few, many = our_count(harness, "queens-8"), our_count(harness, "queens-13")
        cells += [
            f"{few.report['count']:,} → {many.report['count']:,}",
            f"{megabytes(few.peak_bytes)} → {megabytes(many.peak_bytes)}",
            harness.score.at_most(many.peak_bytes / few.peak_bytes, FLAT_MEMORY),
        ]
