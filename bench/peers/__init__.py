"""The programs that quboc is measured against. Each is imported only when it is used."""

import importlib
import re
import shutil
import subprocess
from functools import cache

MODULES = {"dimod": "dimod", "dwave-samplers": "dwave.samplers", "pyqubo": "pyqubo", "openjij": "openjij"}
NAMES = [*MODULES, "mqlib", "minizinc"]


@cache
def version(peer: str) -> str | None:
    """The peer's version, "installed" if it does not tell, or None if it is missing."""
    if peer == "mqlib":
        return "installed" if shutil.which("MQLib") else None
    if peer == "minizinc":
        return gecode_version()
    try:
        return str(getattr(importlib.import_module(MODULES[peer]), "__version__", "installed"))
    except ImportError:
        return None


def gecode_version() -> str | None:
    if not shutil.which("minizinc"):
        return None
    solvers = subprocess.run(["minizinc", "--solvers"], capture_output=True, text=True, check=False)
    gecode = re.search(r"Gecode \d[\d.]*", solvers.stdout)
    return f"with {gecode[0]}" if gecode else None
