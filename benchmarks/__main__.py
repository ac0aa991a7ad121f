"""Every benchmark of speed, each in a process of its own. Run with `python -m benchmarks`."""

import os
import platform
import sqlite3
import subprocess
import sys

print(
    f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
    f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
)
for name in (
    "dice",
    "odds",
    "rules",
    "simulation",
    "waits",
    "map",
    "throughput",
    "growth",
    "crowd",
    "bystander",
):
    print(f"\n== {name} (load average {os.getloadavg()[0]:.1f})", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
