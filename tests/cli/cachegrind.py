"""Cachegrind's counting rules and output file, against the installed Valgrind."""

import collections
import os
import shutil
import subprocess
import unittest

from support import level
from tracing import TracingTest, needs_lines, needs_program, needs_tracer

# Debian's `valgrind` is a script that adds to the environment, and that would move the stack.
VALGRIND = shutil.which("valgrind.bin") or "valgrind"
ENVIRONMENT = {"PATH": os.environ["PATH"]}

NINE = ["Ir", "I1mr", "ILmr", "Dr", "D1mr", "DLmr", "Dw", "D1mw", "DLmw"]
GEOMETRIES = (
    ("--I1=32768,8,64", "--D1=32768,8,64", "--LL=262144,4,64"),
    ("--I1=1024,1,32", "--D1=3072,3,32", "--LL=49152,6,128"),
)

# Straddling, read-modify-write and atomic accesses, and a helper access that is cut.
PROGRAM = """
    _Alignas(64) char data[1 << 19], state[512];
    int main(void)
    {
        unsigned random = 1;
        for (int i = 0; i < 10000; i++) {
            random = random * 1103515245 + 12345;
            long *word = (long *)(data + (random >> 8) % (sizeof data - 128));
            __asm__ volatile("incq %0" : "+m"(*word));
            __atomic_fetch_add((long *)(data + 8 * i), word[9], __ATOMIC_SEQ_CST);
        }
        __asm__ volatile("fxsave %0" : "=m"(state));
        sweep(malloc(1 << 20), 1 << 14);
        return 0;
    }
"""


def read_profile(path):
    """The summary, and the counts of each (file, function, line), as counters of events."""
    rows = collections.defaultdict(collections.Counter)
    header = {}
    for text in path.read_text().splitlines():
        if text[0].isdigit():
            line, *counts = map(int, text.split())
            row = rows[header["fl"], header["fn"], line]
            row.update(dict(zip(header["events"].split(), counts)))
        else:
            key, value = text.split("=" if text[2] == "=" else ":", 1)
            header[key] = value
    return dict(zip(header["events"].split(), map(int, header["summary"].split()))), rows


class ProfileTest(TracingTest):
    def ours(self, *arguments):
        report = self.report("--cachegrind-out", "ours.out", *arguments, env=ENVIRONMENT)
        return (report, *read_profile(self.folder / "ours.out"))


@needs_program("valgrind")
class AgainstValgrind(ProfileTest):
    def valgrind(self, *options):
        command = [VALGRIND, "--command-line-only=yes", *options, "./prog"]
        subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, check=True, capture_output=True)

    def theirs(self, geometry):
        self.valgrind("--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=cg", *geometry)
        return read_profile(self.folder / "cg")

    def test_a_lackey_trace_gives_all_nine_counters(self):
        self.compile(PROGRAM, "-static", "-gdwarf-4")
        self.valgrind("--tool=lackey", "--trace-mem=yes", "--log-file=lackey.txt")
        for geometry in GEOMETRIES:
            with self.subTest(geometry):
                expected, _ = self.theirs(geometry)
                report, summary, _ = self.ours(*geometry, "lackey.txt")
                self.assertEqual(list(summary), NINE)
                self.assertEqual(summary, expected)
                self.assertEqual(level(report, "I1")["reads"], expected["Ir"])
                self.assertEqual(level(report, "D1")["write_misses"], expected["D1mw"])
                self.assertEqual(
                    level(report, "LL")["read_misses"], expected["ILmr"] + expected["DLmr"]
                )

    @needs_tracer
    @needs_lines
    def test_our_tracer_gives_all_nine_counters_on_every_line(self):
        self.compile(PROGRAM, "-static", "-gdwarf-4")
        for geometry in GEOMETRIES:
            with self.subTest(geometry):
                expected, expected_rows = self.theirs(geometry)
                _, summary, rows = self.ours(*geometry, "--", "./prog")
                self.assertEqual(summary, expected)
                own = [key for key in expected_rows if key[0].endswith("prog.c")]
                self.assertGreater(len(own), 5)
                for key in own:
                    self.assertEqual(rows[key], expected_rows[key], key)

    @needs_tracer
    def test_our_tracer_gives_all_nine_counters_with_shared_libraries(self):
        self.compile(PROGRAM, "-gdwarf-4")
        expected, _ = self.theirs(GEOMETRIES[0])
        self.assertEqual(self.ours(*GEOMETRIES[0], "--", "./prog")[1], expected)


class OutputFile(ProfileTest):
    @needs_tracer
    @needs_lines
    @needs_program("cg_annotate")
    def test_cg_annotate_reads_it_with_l2_columns(self):
        self.compile("""
            _Alignas(64) volatile char data[64 * 12345];
            int main(void) {
                for (long i = 0; i < 2 * 12345; i++)
                    data[64 * (i % 12345)] = 1;
            }
        """)
        report, summary, rows = self.ours("--ideal", "--", "./prog")
        self.assertEqual(summary, sum(rows.values(), collections.Counter()))
        self.assertEqual(summary["D2mw"], level(report, "L2")["write_misses"])
        # The array is three times the size of L2, and fits in L3.
        store = rows[str(self.folder.resolve() / "prog.c"), "main", 4]
        self.assertEqual([store[event] for event in ("Dw", "D1mw", "D2mw", "DLmw")],
                         [24690, 24690, 24690, 12345])
        command = ["cg_annotate", "--show=D2mw,DLmw", "ours.out"]
        annotated = subprocess.check_output(command, cwd=self.folder, text=True)
        self.assertRegex(annotated, r"24,690 .* 12,345 ")

    def test_a_trace_without_names_goes_on_one_line(self):
        self.write("t.din", "r 0 8\nr 8 8\nw 40 8\n")
        _, summary, rows = self.ours("--cache", "1K,2,64", "t.din")
        self.assertEqual(summary, {"Ir": 0, "Dr": 2, "D1mr": 1, "Dw": 1, "D1mw": 1})
        self.assertEqual(list(rows), [("???", "???", 0)])

    def test_a_failed_run_leaves_the_old_file(self):
        old = self.write("ours.out", "old")
        self.write("t.din", "r 0 8\nnonsense\n")
        self.refusal("--cachegrind-out", "ours.out", "t.din")
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["ours.out", "t.din"])


if __name__ == "__main__":
    unittest.main()
