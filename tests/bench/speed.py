"""Times cachesim beside cachegrind on the same loops, in the same run."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from programs import CACHEGRIND, GEOMETRY, KERNELS, best_of

CONFIG = ["--config", "i5-8400.cfg"]
IDEAL = [*CONFIG, "--ideal"]


def peak_mib(command: list[str]) -> float:
    """GNU time, because a child of this process would start with Python's memory as its peak."""
    done = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True)
    return int(done.stderr.split()[-1]) / 1024


def loop_seconds(command: list[str]) -> float:
    """The kernel times its own loops: under cachegrind, filling its arrays can take longer than they do."""
    return float(subprocess.run(command, check=True, capture_output=True).stdout)


def access_count(command: list[str]) -> int:
    done = subprocess.run([*command, "--json"], check=True, capture_output=True)
    accesses = json.loads(done.stdout)["accesses"]
    return int(accesses["reads"] + accesses["writes"] + accesses["fetches"])


class Bench:
    def __init__(self, build: Path, folder: Path, runs: int) -> None:
        self.cachesim = str(build / "cachesim")
        self.native = str(build / "tests" / "native-kernel")
        self.folder = folder
        self.runs = runs

    def trace(self, name: str, *source: str) -> str:
        path = str(self.folder / name)
        subprocess.run([self.cachesim, "trace", "-o", path, *source], check=True, capture_output=True)
        return path

    def kernels(self) -> None:
        print("Times cachegrind's speed on the loop alone")
        print(f"{'':33}{'cachegrind':>11}{'ideal':>9}", end="")
        print("".join(f"{name:>10}" for name in ("ideal", "one core", "avx2", "scalar", "one step", "full")))
        for kernel in KERNELS:
            path = self.trace("trace.bin", "--kernel", kernel)
            ideal = [self.cachesim, *IDEAL, path]
            cachegrind = [*CACHEGRIND, *GEOMETRY, self.native, "--no-check", kernel]
            has_avx2 = subprocess.run([*ideal, "--engine=avx2", "--limit=1"], capture_output=True).returncode == 0
            commands = [
                cachegrind,
                ideal,
                ["taskset", "-c", str(min(os.sched_getaffinity(0))), *ideal],
                [*ideal, "--engine=avx2" if has_avx2 else "--engine=auto"],
                [*ideal, "--engine=scalar"],
                [self.cachesim, *IDEAL, "--kernel", kernel],
                [self.cachesim, *CONFIG, path],
            ]
            theirs, *ours = best_of(commands, self.runs, first_timer=loop_seconds)
            ratios = [f"{theirs / seconds:.2f}" for seconds in ours]
            ratios[2] = ratios[2] if has_avx2 else "-"
            print(f"{kernel:33}{theirs:9.2f} s{ours[0]:7.3f} s", end="")
            print("".join(f"{ratio:>10}" for ratio in ratios), flush=True)

    def real_program(self) -> None:
        text = self.folder / "numbers.txt"
        text.write_text("".join(f"{number * number}\n" for number in range(60_000)))
        gzip = ["gzip", "-c", str(text)]
        path = self.trace("gzip.bin", "--", *gzip)
        count = access_count([self.cachesim, *IDEAL, path])
        whole, start_up, ideal, full = best_of(
            [
                [*CACHEGRIND, *GEOMETRY, *gzip],
                [*CACHEGRIND, *GEOMETRY, "gzip", "-c", os.devnull],
                [self.cachesim, *IDEAL, path],
                [self.cachesim, *CONFIG, path],
            ],
            self.runs,
        )
        print(f"\ngzip's trace, {count:,} accesses with its fetches; cachegrind {whole - start_up:.2f} s")
        for name, seconds in (("ideal", ideal), ("full", full)):
            print(f"  {name:8}{count / seconds / 1e6:6.0f} million a second,", end="")
            print(f" {(whole - start_up) / seconds:.2f} times cachegrind's speed")

    def text(self) -> None:
        print("\nText, read and simulated (--ideal, matmul-ikj:n=200)")
        for form in ("xdin", "lackey"):
            path = self.trace(form, "--to", form, "--kernel", "matmul-ikj:n=200")
            command = [self.cachesim, *IDEAL, path]
            (seconds,) = best_of([command], self.runs)
            print(f"  {form:8}{access_count(command) / seconds / 1e6:6.0f} million records a second")
            os.remove(path)

    def growth(self) -> None:
        print("\nAt ten times the length (random reads over 64 MiB, 4 and 40 million)")
        paths = [self.trace(f"{n}.bin", "--kernel", f"random:count={n}e6,bytes=64M") for n in (4, 40)]
        for name, machine in (("ideal", IDEAL), ("full", CONFIG)):
            commands = [[self.cachesim, *machine, path] for path in paths]
            short, long = best_of(commands, 1 if name == "full" else self.runs)
            small, large = map(peak_mib, commands)
            print(f"  {name:8}{long / short:5.1f} times the time; {small:.1f} MiB, then {large:.1f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--runs", type=int, default=3, help="of each command; the best counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.build.resolve(), Path(folder), arguments.runs)
        bench.kernels()
        bench.real_program()
        bench.text()
        bench.growth()


if __name__ == "__main__":
    main()
