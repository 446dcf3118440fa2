#!/usr/bin/env python3
"""How long `cargo install` takes for this checkout's last commit, as a ratio to version 0.1 on the same machine.

Each build starts with an empty target folder, and with its crates downloaded already. Run it on an idle machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "358ad9a"
# A name for each build, its flags, and the highest ratio that we aim for.
BUILDS = [("everything", [], 0.7), ("no model and no MCP", ["--no-default-features"], 0.5)]


class Seconds(NamedTuple):
    elapsed: float
    processor: float


def install(revision: str, flags: list[str], root: Path) -> Seconds:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", PROJECT, source], check=True)
        subprocess.run(["git", "checkout", "--quiet", "-B", "measured", revision], cwd=source, check=True)
        subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=source, check=True)
        command = ["cargo", "install", "--quiet", "--locked", "--force", "--git", source.as_uri(), "git-memory"]
        command += ["--root", str(root), "--target-dir", f"{scratch}/target", *flags]
        start, before = time.monotonic(), os.times()
        subprocess.run(command, cwd=scratch, check=True)
        after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return Seconds(time.monotonic() - start, processor)


def measure(folder: Path) -> bool:
    """Prints a line for each build, and returns whether all met their targets."""
    first = install(FIRST_RELEASE, [], folder / "first-release")
    print(f"version 0.1: {first.elapsed:.0f} s, and {first.processor:.0f} s of processor time", flush=True)
    all_met = True
    for name, flags, target in BUILDS:
        now = install("HEAD", flags, folder / name.replace(" ", "-"))
        ratio = now.elapsed / first.elapsed
        all_met &= ratio <= target
        print(
            f"{name}: {now.elapsed:.0f} s, and {now.processor:.0f} s of processor time; "
            f"ratio {ratio:.2f}, target {target}",
            flush=True,
        )
    return all_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the installed binaries in this folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        all_met = measure((args.keep or Path(scratch)).resolve())
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
