"""`quboc run` on constrained models, seed after seed, beside dwave-samplers on the exported QUBO."""

import json
import shlex
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from statistics import median

from bench.harness import EXAMPLES, Harness, solved
from bench.peers import samplers
from bench.problems import KNAPSACKS, Problem, published, sized
from bench.process import Failure, Run
from bench.table import duration, megabytes, objective

SHARE_OF_SEEDS = 0.9
MEMORY_LIMITS = {"queens-1000": 1e9}
# These expand to over 10^9 couplers.
TOO_LARGE_TO_EXPORT = ["magic-20", "queens-1000"]


def problems(harness: Harness) -> dict[str, Callable[[], Problem | None]]:
    """Each problem is made only when it is wanted, since an example's optimum takes a proof."""
    on = partial(partial, published, harness)
    return {
        **{f"magic-{n}": partial(sized, "magic", n) for n in (4, 5, 6, 10, 20)},
        "queens-1000": partial(sized, "queens", 1000),
        **{name: on("tsp", name) for name in ("bays29", "att48", "berlin52")},
        "kroA100": on("tsp", "kroA100", gap=0.005),
        **{name: on("qap", name) for name in ("nug20", "tai20a", "nug30")},
        "tai50a": on("qap", "tai50a", gap=0.015),
        **{name: on("knapsack", name) for name in KNAPSACKS},
        **{name: on("clique", name) for name in ("C125.9", "keller4")},
        "queen8_8": on("coloring", "queen8_8", "-p", "k=9"),
        "DSJC125.1": on("coloring", "DSJC125.1", "-p", "k=5"),
        "uf50-01": on("sat", "uf50-01"),
        **{f"example-{name}": partial(proved, harness, arguments) for name, arguments in examples().items()},
    }


def examples() -> dict[str, list[object]]:
    """The model and the data of the `quboc run` command in each example's comment, without its tuning."""
    commands = {}
    for model in sorted(EXAMPLES.glob("*.qubo")):
        lines = model.read_text(encoding="utf-8").splitlines()
        command = next((line for line in lines if line.startswith("# quboc run ")), None)
        # queens_mistake is wrong on purpose.
        if command and model.stem != "queens_mistake":
            options = [pair for pair in pairwise(shlex.split(command)) if pair[0] in ("-d", "-p", "--weight")]
            arguments: list[object] = [model.name, *(word for pair in options for word in pair)]
            commands[model.stem] = arguments
    return commands


def proved(harness: Harness, arguments: list[object]) -> Problem:
    report = harness.solve(*arguments, "--solver", "exact", "--time", f"{6 * harness.seconds}s").report
    if report["status"] != "optimal":
        raise Failure(f"the exact solver ends with {report['status']}")
    best = report.get("objective")
    return Problem(arguments, best, maximize=bool(best) and best * report["energy"] < 0)


def run(harness: Harness) -> None:
    table = harness.table(
        f"Constrained models within {harness.seconds:g} s on {harness.threads} threads",
        *("instance", "goal", "seeds that reach it", "median time", "worst result", "solver", "peak memory"),
        "dwave-samplers",
    )
    for name, make in problems(harness).items():
        if not harness.wants(name):
            continue
        with table.row(name) as cells:
            problem = make()
            if problem is None:
                cells.append("needs --data")
                continue
            cells += our_cells(harness, name, problem)
            too_large = "too large" if name in TOO_LARGE_TO_EXPORT else None
            cells.append(harness.absent("dwave-samplers") or too_large or peer_result(harness, problem))


def our_cells(harness: Harness, name: str, problem: Problem) -> list[str]:
    flags = ["--time", f"{harness.seconds}s", "--threads", harness.threads]
    goal = "a solution"
    if problem.goal is not None:
        flags += ["--target", problem.goal]
        goal = f"within {problem.gap:.1%} of {problem.best:.10g}" if problem.gap else objective(problem.goal)
    runs = [harness.solve(*problem.arguments, *flags, "--seed", seed + 1) for seed in range(harness.seeds)]

    hits = sum(map(problem.reached_by, runs))
    peak = max(run.peak_bytes for run in runs)
    memory = megabytes(peak)
    if limit := MEMORY_LIMITS.get(name):
        memory = harness.score.judge(memory, f"< {megabytes(limit)}", peak < limit)
    worst = max(runs, key=lambda run: (not solved(run), run.report["energy"]))
    return [
        goal,
        harness.score.judge(
            f"{hits} of {len(runs)}", f"{SHARE_OF_SEEDS:.0%}", hits / len(runs) >= SHARE_OF_SEEDS
        ),
        duration(median(run.seconds for run in runs)),
        describe(problem, worst),
        ", ".join(sorted({run.report["solver"] for run in runs})),
        memory,
    ]


def describe(problem: Problem, run: Run) -> str:
    if not solved(run):
        return "no solution"
    if problem.best is None:
        return "a solution"
    value = run.report["objective"]
    if objective(value) == objective(problem.best) or problem.best == 0:
        return objective(value)
    return f"{objective(value)} ({(value - problem.best) / abs(problem.best):+.2%})"


def peer_result(harness: Harness, problem: Problem) -> str:
    """Anneals the exported QUBO, and has `quboc decode` judge the read of lowest energy."""
    import dimod

    exported, samples = harness.scratch / "exported.bqm", harness.scratch / "samples.json"
    harness.quboc("compile", *problem.arguments, "-o", exported)
    best = problem.best or 0
    task = samplers.Task(exported, "bqm-file", harness.seconds, -best if problem.maximize else best)
    found = samplers.best_of_copies(samplers.dwave_annealer, task, harness.threads)
    sample_set = dimod.SampleSet.from_samples(found.sample, "BINARY", found.energy)
    samples.write_text(json.dumps(sample_set.to_serializable()))
    model, *data = problem.arguments
    return describe(problem, harness.quboc("decode", model, samples, *data, "--json"))
