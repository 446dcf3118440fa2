#!/usr/bin/env python3
"""How long `git memory browse` takes to write its page, and Chromium to open it and to answer a key.

It needs `chromium` and `node` on PATH, and playwright-core, which `. .ci/tools` installs.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from sandbox import ROOT, Repo, finish
from speed import WORDS, Bench, build, memory, question

WRITING_RATIO = 100
OPENING_MS = 2000
KEY_MS = 100
EMPTY_BYTES = 150_000


def browser_times(page: Path) -> dict[str, list[float]]:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    queries = [question(), question(), " ".join(WORDS[:3])]
    script = Path(__file__).with_name("page.cjs")
    modules = {"NODE_PATH": os.environ.get("TEST_NODE_MODULES", "")}
    printed = subprocess.check_output(["node", script, chromium, page, *queries], env=os.environ | modules)
    times: dict[str, list[float]] = json.loads(printed)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=10_000)
    args = parser.parse_args()
    page = ROOT / "page.html"
    empty = Repo.new().memory("browse", "--output", str(page))["bytes"]
    print(f"empty page     {empty:,} bytes (target {EMPTY_BYTES:,})")

    repo = build(args.entries, 10_000, 0)
    repo.git("remote", "add", "origin", "https://github.com/example/example")
    bench = Bench(repo)
    shutil.rmtree(repo.path / ".git/memory-cache", ignore_errors=True)
    bench.measure("write, cold", None, lambda: memory("browse", "--output", str(page)), runs=1)
    bench.measure("write", WRITING_RATIO, lambda: memory("browse", "--output", str(page)), runs=7)
    print(f"full page      {page.stat().st_size:,} bytes, peak {bench.peak_mb(memory('browse', '-o', str(page)))} MB")

    times = browser_times(page)
    for name, taken in times.items():
        print(f"{name:14} median {median(taken):6.0f} ms, slowest of {len(taken)} {max(taken):6.0f} ms")
    met = {"size": empty < EMPTY_BYTES, "open": max(times["open"]) <= OPENING_MS, "key": max(times["key"]) <= KEY_MS}
    missed = bench.missed + [name for name, is_met in met.items() if not is_met]
    finish(not missed, f"Missed: {', '.join(missed)}" if missed else "Every target is met.")


if __name__ == "__main__":
    main()
