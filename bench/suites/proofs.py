"""What the exact solver proves within six budgets, a minute by default."""

from bench.harness import Harness, solved
from bench.problems import KNAPSACKS, published, sized
from bench.table import duration, objective

INFEASIBLE = ["uuf50-01", "myciel4"]


def run(harness: Harness) -> None:
    problems = {
        "magic-5": sized("magic", 5),
        "magic-6": sized("magic", 6),
        "burma14": published(harness, "tsp", "burma14"),
        **{name: published(harness, "qap", name) for name in ("had12", "nug12", "chr12a")},
        **{name: published(harness, "knapsack", name) for name in KNAPSACKS},
        "bqp50_1": published(harness, "mqlib", "bqp50_1"),
        "uuf50-01": published(harness, "sat", "uuf50-01"),
        "myciel4": published(harness, "coloring", "myciel4", "-p", "k=4"),
    }
    seconds = 6 * harness.seconds
    table = harness.table(
        f"Proofs within {seconds:g} s on {harness.threads} threads", "instance", "result", "time", "nodes"
    )
    for name in filter(harness.wants, problems):
        with table.row(name) as cells:
            problem = problems[name]
            if problem is None:
                cells.append("needs --data")
                continue
            limits = ["--time", f"{seconds}s", "--threads", harness.threads]
            ours = harness.solve(*problem.arguments, "--solver", "exact", *limits)
            result = ours.report["status"]
            if name in INFEASIBLE:
                goal, met = "infeasible", result == "infeasible"
            else:
                goal, met = "optimal", result == "optimal" and problem.reached_by(ours)
            if problem.best is not None:
                goal += f" {objective(problem.best)}"
                result += f" {objective(ours.report['objective'])}" if solved(ours) else ""
            cells += [harness.score.judge(result, goal, met), duration(ours.seconds)]
            cells.append(f"{ours.report.get('nodes', 0):,}")
