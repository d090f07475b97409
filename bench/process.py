"""The time and memory of a whole process."""

import json
import os
import subprocess
import sys
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

STOPWATCH = Path(__file__).with_name("stopwatch.py")


class Failure(Exception):
    """A program failed or gave a wrong answer, so its row has no figure."""


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str

    @cached_property
    def report(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.output))
        except ValueError as error:
            raise Failure(f"the output is not JSON: {self.output[:80]!r}") from error


def measure(
    command: Sequence[object], folder: Path, env: Mapping[str, str] | None = None, ok: Container[int] = (0,)
) -> Run:
    """Runs the command in the folder. An exit code outside `ok` is a Failure."""
    words = [sys.executable, "-I", "-S", str(STOPWATCH), *map(str, command)]
    done = subprocess.run(
        words, cwd=folder, env={**os.environ, **(env or {})}, capture_output=True, text=True, check=False
    )
    *errors, figures = done.stderr.splitlines()
    if done.returncode not in ok:
        print(*errors, sep="\n", file=sys.stderr)
        raise Failure(f"{Path(str(command[0])).name} exited with {done.returncode}: {errors[0]}")
    seconds, peak_bytes = figures.split()
    return Run(float(seconds), int(peak_bytes), done.stdout)


def typical(runs: Sequence[Run]) -> Run:
    """The median time and the highest peak of repeated runs."""
    return Run(median(run.seconds for run in runs), max(run.peak_bytes for run in runs), runs[0].output)
