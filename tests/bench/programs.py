"""Times `cachesim -- PROGRAM` against cachegrind on the same programs and caches."""

import argparse
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

GEOMETRY = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=9437184,18,64"]
CACHEGRIND = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=/dev/null"]
KERNELS = [
    "matmul-ijk:n=512,type=f32",
    "matmul-ikj:n=512,type=f32",
    "transpose-naive:n=4096,type=f64",
    "random:count=16777216,bytes=64M",
]


def wall_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def best_of(
    commands: list[list[str]], runs: int, first_timer: Callable[[list[str]], float] = wall_seconds
) -> list[float]:
    """The commands take turns, so that a busy spell on the machine slows them all."""
    first, *others = commands
    rounds = [[first_timer(first), *map(wall_seconds, others)] for _ in range(runs)]
    return [min(times) for times in zip(*rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--runs", type=int, default=3, help="of each command; the best counts")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    print(f"{'program':34}{'cachegrind':>12}{'cachesim':>12}{'time ratio':>12}")
    for kernel in KERNELS:
        program = [str(build / "tests" / "native-kernel"), "--no-check", kernel]
        cachesim = [str(build / "cachesim"), *GEOMETRY, "--", *program]
        theirs, ours = best_of([[*CACHEGRIND, *GEOMETRY, *program], cachesim], arguments.runs)
        print(f"{kernel:34}{theirs:10.2f} s{ours:10.2f} s{ours / theirs:12.2f}", flush=True)
    print("Wall time, start-up included. A ratio under 1 means that cachesim was faster.")


if __name__ == "__main__":
    main()
