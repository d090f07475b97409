"""Runs a command, and adds a line to standard error: its seconds and its peak memory in bytes.

The kernel counts a parent's memory towards its child's peak. This script stands between the harness,
which may hold gigabytes, and the command, so it imports next to nothing.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"\n{seconds} {usage.ru_maxrss * unit}", file=sys.stderr)
    sys.exit(os.waitstatus_to_exitcode(status))
