"""Checks `cachesim probe` against sysfs, and the timing backend's ranking. Run it when idle."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

PROBE_RUNS = 10
PROBES_NEEDED = 9
RANKING_RUNS = 3
SPEARMAN_NEEDED = 0.8

# Each handles 2048 x 2048 elements of eight bytes, so that size alone cannot order them.
VARIANTS = [
    "transpose-naive:n=2048",
    "transpose-naive:n=2048,pad=8",
    "transpose-blocked:n=2048,tile=4",
    "transpose-blocked:n=2048,tile=8",
    "transpose-blocked:n=2048,tile=64",
    "transpose-blocked:n=2048,tile=32,pad=8",
    "transpose-buffered:n=2048,tile=32",
    "transpose-recursive:n=2048,tile=16",
    "stride:lines=4M,stride=8",
    "stride:lines=4M,stride=64",
    "stride:lines=32K,stride=4160,reps=128",
    "random:count=4M,bytes=256M",
]


class Geometry(NamedTuple):
    size: Any
    ways: Any
    line: Any


def described_cache(cpu: int, level: int) -> Geometry:
    for folder in Path(f"/sys/devices/system/cpu/cpu{cpu}/cache").glob("index*"):
        names = "level", "type", "size", "ways_of_associativity", "coherency_line_size"
        at, kind, size, ways, line = ((folder / name).read_text().strip() for name in names)
        if int(at) == level and kind != "Instruction":
            return Geometry(int(size.rstrip("K")) * 1024, int(ways), int(line))
    sys.exit(f"sysfs does not describe level {level} of CPU {cpu}, so there is nothing to check")


def report_of(*command: str) -> Any:
    return json.loads(subprocess.run([*command, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def tally(values: "list[Any]") -> str:
    return ", ".join(f"{value} x{count}" for value, count in Counter(values).most_common())


def span(values: "list[Any]") -> str:
    known = [value for value in values if value is not None]
    return f"{min(known):.1f} to {max(known):.1f}" if known else "unknown"


def check_probe(cachesim: str, cpu: int) -> bool:
    reports = [report_of(cachesim, "probe", f"--cpu={cpu}") for _ in range(PROBE_RUNS)]
    found = [Geometry(r["levels"][0]["size"], r["levels"][0]["ways"], r["line"]) for r in reports]
    right = found.count(described_cache(cpu, 1))
    second = [report["levels"][1]["size"] for report in reports]
    print(f"L1 size, ways and line right   {right} of {PROBE_RUNS} (target {PROBES_NEEDED})")
    print(f"L2 size right                  {second.count(described_cache(cpu, 2).size)} of {PROBE_RUNS}")
    print(f"L1 policy                      {tally([report['policy'] for report in reports])}")
    print(f"stride prefetch                {tally([report['stride_prefetch'] for report in reports])}")
    for name in "L1D", "L2", "L3", "memory":
        rows = [row for r in reports for row in [*r["levels"], r["memory"]] if row["name"] == name]
        print(f"{name + ' latency, cycles':31}{span([row['latency'] for row in rows])}")
    return right >= PROBES_NEEDED


def check_ranking(cachesim: str, cpu: int, config: str) -> bool:
    command = [cachesim, "validate", "--backend=timing", f"--config={config}", f"--cpu={cpu}"]
    command += [f"--kernel={variant}" for variant in VARIANTS]
    rankings = [report_of(*command)["ranking"] for _ in range(RANKING_RUNS)]
    print(f"\n{'variant':42}{'predicted ms':>13}{'measured ms':>13}")
    for index, variant in enumerate(VARIANTS):
        rows = [ranking["variants"][index] for ranking in rankings]
        measured = statistics.median(row["measured"] for row in rows)
        print(f"{variant:42}{1e3 * rows[0]['predicted']:13.1f}{1e3 * measured:13.1f}")
    spearmans: list[float] = [ranking["spearman"] for ranking in rankings]
    each = " ".join(f"{spearman:.2f}" for spearman in spearmans)
    median = statistics.median(spearmans)
    print(f"\nSpearman, median {median:.2f} (target {SPEARMAN_NEEDED}); each run: {each}")
    return median >= SPEARMAN_NEEDED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cachesim", help="the program to check")
    parser.add_argument("--config", default="host", help="the machine that predicts the ranking")
    parser.add_argument("--only", choices=["probe", "ranking"])
    arguments = parser.parse_args()
    cpu = min(os.sched_getaffinity(0))
    load_before = os.getloadavg()[0]
    probed = arguments.only == "ranking" or check_probe(arguments.cachesim, cpu)
    ranked = arguments.only == "probe" or check_ranking(arguments.cachesim, cpu, arguments.config)
    print(f"load average {load_before:.1f} before, {os.getloadavg()[0]:.1f} after")
    return 0 if probed and ranked else 1


if __name__ == "__main__":
    sys.exit(main())
