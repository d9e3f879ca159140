"""The installed library: its files, its symbols, and the manual's example in C and C++."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BUILD, SOURCE, CommandTest, level, named

MANUAL = (SOURCE / "docs" / "library.md").read_text()
EXAMPLE = re.search(r"```c\n(.*?)```", MANUAL, re.S)[1]
FLAGS = shlex.split(os.environ.get("CACHESIM_CFLAGS", ""))

# Feeds a loop that has every kind of access, then prints the counters named by its arguments.
READER = r"""
#include <cpucachesim.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    cachesim_machine *machine = cachesim_machine_new();
    cachesim_run *run = cachesim_run_new();
    cachesim_machine_load(machine, "i5-8400");
    cachesim_simulate_on(run, machine);
    cachesim_write_to(run, "mixed.bin", "bin");
    for (int kind = CACHESIM_READ; kind <= CACHESIM_NON_TEMPORAL; kind++) {
        cachesim_set_thread(run, kind % 2);
        cachesim_loop_add(run, kind, 4096 * (kind / 2), 8, kind, 72 + 24 * (kind / 2));
    }
    cachesim_loop_run(run, 20000);
    int failed = cachesim_finish(run);
    for (int i = 1; i < argc; i++) {
        uint64_t value = 0;
        failed |= cachesim_counter(run, argv[i], &value);
        printf("%llu\n", (unsigned long long)value);
    }
    cachesim_run_free(run);
    cachesim_machine_free(machine);
    return failed;
}
"""


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Installed(CommandTest):
    @classmethod
    def setUpClass(cls):
        stage = tempfile.TemporaryDirectory()
        cls.addClassCleanup(stage.cleanup)
        cls.stage = Path(stage.name)
        parts = ["install-libLTLIBRARIES", "install-includeHEADERS", "install-pkgconfigDATA"]
        make = os.environ.get("CACHESIM_MAKE", "make")
        output(make, "-s", *parts, f"DESTDIR={cls.stage}", cwd=BUILD)
        (cls.library,) = cls.stage.rglob("libcpucachesim.so.0")
        (description,) = cls.stage.rglob("cpucachesim.pc")
        cls.environment = dict(
            os.environ,
            PKG_CONFIG_PATH=str(description.parent),
            PKG_CONFIG_SYSROOT_DIR=str(cls.stage),
            LD_LIBRARY_PATH=str(cls.library.parent),
        )

    def run_program(self, compiler, name, text, *arguments):
        found = output("pkg-config", "--cflags", "--libs", "cpucachesim", env=self.environment)
        strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
        source = self.write(name, text)
        output(*compiler, *FLAGS, *strict, source, *shlex.split(found), "-o", "a", cwd=self.folder)
        return output("./a", *arguments, cwd=self.folder, env=self.environment)

    def run_c(self, text, *arguments):
        compiler = [*shlex.split(os.environ.get("CC", "cc")), "-std=c99"]
        return self.run_program(compiler, "a.c", text, *arguments)

    def test_the_example_prints_what_the_manual_shows(self):
        self.assertLessEqual(len(EXAMPLE.splitlines()), 30)
        printed = self.run_c(EXAMPLE)
        self.assertEqual(printed, f"{8 * 512} L1D misses\n")
        self.assertIn(printed, MANUAL)
        matrix = named(self.report("--ideal", "columns.bin")["arrays"], "matrix")
        self.assertEqual(level(matrix, "L1D")["misses"], 8 * 512)

    def test_the_example_is_also_cpp(self):
        compiler = "clang++" if "clang" in os.environ.get("CC", "") else "c++"
        if not shutil.which(compiler):
            self.skipTest("there is no C++ compiler")
        self.assertEqual(self.run_program([compiler], "a.cpp", EXAMPLE), "4096 L1D misses\n")

    def test_every_documented_counter_equals_the_commands(self):
        table = MANUAL.split("## Counters")[1].split("## ")[0]
        names = [
            (part, counter)
            for parts, counters in re.findall(r"^\| (`.*?) \| (.*) \|$", table, re.M)
            for part in re.findall(r"`(.*?)`", parts.split(";")[0])
            for counter in re.findall(r"`(.*?)`", counters)
        ]
        self.assertGreater(len(names), 100)
        values = self.run_c(READER, *(".".join(name) for name in names)).split()
        report = self.report("mixed.bin")
        for (part, counter), value in zip(names, values):
            expected = report.get(part) or named(report["levels"] + report["tlbs"], part)
            for key in counter.split("."):
                expected = expected[key]
            self.assertEqual(int(value), expected, (part, counter))

    def test_exactly_the_headers_functions_are_exported_and_documented(self):
        (header,) = self.stage.rglob("cpucachesim.h")
        declared = set(re.findall(r"(cachesim_\w+)\(", header.read_text()))
        symbols = output("nm", "-D", "--defined-only", self.library).splitlines()
        self.assertEqual({line.split()[-1] for line in symbols}, declared)
        self.assertEqual({name for name in declared if f"`{name}`" not in MANUAL}, set())

    def test_nothing_that_exits_or_prints_is_linked_in(self):
        symbols = output("nm", "-D", "--undefined-only", self.library)
        self.assertNotRegex(symbols, r" (_?exit|abort|stderr|printf|puts|perror)\b")


if __name__ == "__main__":
    unittest.main()
