"""cachesim sweep: its points, its ranking, and its agreement with single runs."""

import csv
import gzip
import html
import io
import random
import unittest

from support import CommandTest, level
from tracing import needs_tracer

SMALL = ("--cache", "32K,8,64")
NINE_LINES = "stride:lines=9,stride=4096,reps=10"


def scattered_trace(count=6000, seed=1):
    generator = random.Random(seed)
    return "".join(
        f" {generator.choice('LSM')} {generator.randrange(1 << 16):x},8\n" for _ in range(count)
    )


def values(report, key):
    return [row["values"][key] for row in report["rows"]]


def misses(report, name="L1D"):
    return [level(row, name)["misses"] for row in report["rows"]]


def marked(report, mark):
    return [row["values"] for row in report["rows"] if row[mark]]


class SweepTest(CommandTest):
    def sweep(self, *arguments, **options):
        return self.report("sweep", *arguments, **options)


class Points(SweepTest):
    def test_lists_and_ranges(self):
        for text, expected in {
            "3, 1 ,2": [3, 1, 2],
            "1..4": [1, 2, 3, 4],
            "10..35:10": [10, 20, 30],
            "10..30:+10": [10, 20, 30],
            "256..1K:x2": [256, 512, 1024],
            "4..20:*1.5": [4, 6, 9, 14, 20],
            "1..8:x2,3..5": [1, 2, 4, 8, 3, 5],
        }.items():
            report = self.sweep(*SMALL, "--kernel", "stride:reps=1", "--vary", f"LINES={text}")
            self.assertEqual(values(report, "lines"), expected)
            self.assertEqual(misses(report), expected)

    def test_every_combination_in_order(self):
        varied = ("--vary", "lines=8,9", "--vary", "stride=4096,4160")
        report = self.sweep(*SMALL, "--kernel", NINE_LINES, *varied)
        self.assertEqual(report["keys"], ["source", "lines", "stride"])
        self.assertEqual(misses(report), [8, 8, 90, 9])

    def test_values_need_to_fit_only_together(self):
        machine = (*SMALL, "--set", "L1D.ways=9", "--vary", "l1d.SIZE=18K,36K")
        report = self.sweep(*machine, "--kernel", NINE_LINES)
        self.assertEqual(values(report, "L1D"), [{"size": 18 << 10}, {"size": 36 << 10}])
        self.assertEqual(misses(report), [9, 9])

    def test_a_kernel_without_the_key_has_one_point(self):
        kernels = ("--kernel", "matmul-ijk:n=16", "--vary", "kernel=matmul-ijk,matmul-blocked")
        report = self.sweep(*SMALL, *kernels, "--vary", "tile=2,4,8")
        self.assertEqual(values(report, "tile"), [None, 2, 4, 8])
        self.assertEqual({row["source"]["elements"] for row in report["rows"]}, {16**3})

    def test_mistakes_are_named_before_any_work(self):
        endless = ("--kernel", "matmul-ijk:n=16384")
        for arguments, message in {
            "--vary L1D.size=32K,33000": "at L1D.size=33000",
            "--vary L1D.size=32K --vary L1D.ways=8,7": "at L1D.size=32 KiB, L1D.ways=7",
            "--vary L1D.sise=32K": "did you mean 'size'",
            "--vary size=32K": "as in L1D.size",
            "--vary config=zen4,zen9": "zen9",
            "--vary type=f32,f33": "f33",
            "--vary lines=1,2": "matmul-ijk",
            "--vary n=1,024": "not 1,024",
            "--vary n=1,,2": "missing",
            "--vary n=9..3": "upwards",
            "--vary n=1..9:0": "n=1..9:0",
            "--vary n=1..9:x1": "more than 1",
            "--vary n=1:9": "FROM..TO",
            "--vary n=1..18446744073709551615": "at most 20,000",
            "--vary n=1..200 --vary pad=0..100": "20200 points",
            "--vary n=1,2 --vary n=3": "twice",
            "--vary config=zen4 --config zen5": "instead of",
            "--vary pad=0,1 --by L4.misses": "L4",
            "--vary pad=0,1 --by L2.misses/element --warmup 5": "/access",
            "--vary pad=0,1 absent.bin": "absent.bin",
        }.items():
            with self.subTest(arguments):
                self.assertIn(message, self.refusal("sweep", *endless, *arguments.split()))
        for values in ("64 128", "100 200 300", "16K 32K", "64\n128"):
            self.assertIn("put commas", self.refusal("sweep", *endless, "--vary", f"pad={values}"))
        self.assertIn("nothing to compare", self.refusal("sweep", *endless, status=2))


class Agreement(SweepTest):
    SETTINGS = ("--vary", "L1D.size=1K..16K:x2", "--vary", "L1D.policy=lru,random")

    def check_rows(self, source, *options):
        """Each row holds what a single run reports, however many threads there are."""
        common = ("--cache", "32K,8,64", "--cache", "32K,4,64", *options, *source)
        report = self.sweep(*self.SETTINGS, "--jobs", 1, *common)
        self.assertEqual(self.sweep(*self.SETTINGS, "--jobs", 7, *common), report)
        self.assertGreater(len(set(misses(report))), 5)
        for row in report["rows"][::3]:
            changes = [f"--set=L1D.{key}={value}" for key, value in row["values"]["L1D"].items()]
            alone = self.report(*changes, *common)
            for key in alone.keys() - {"schema", "arrays", "functions", "lines"}:
                self.assertEqual(row[key], alone[key], key)
        return report

    def test_text_compressed_native_and_piped(self):
        self.write("t.txt", scattered_trace())
        self.write("t.gz", gzip.compress(scattered_trace().encode()))
        self.cachesim("trace", "t.txt", "-o", "t.bin")
        found = [misses(self.check_rows([name])) for name in ("t.txt", "t.gz", "t.bin")]
        piped = (*self.SETTINGS, *SMALL, "-")
        found.append(misses(self.sweep(*piped, stdin=scattered_trace())))
        self.assertEqual(found, found[:1] * 4)

    def test_warmup_and_limit(self):
        self.write("t.txt", scattered_trace())
        report = self.check_rows(["t.txt"], "--warmup", 1000, "--limit", 4000)
        self.assertEqual(report["rows"][-1]["left_out"]["beyond_limit"], 1000)

    def test_sampling(self):
        self.write("t.txt", scattered_trace())
        self.assertIn("sampling", self.check_rows(["t.txt"], "--sample")["rows"][0])

    def test_a_poor_estimate_gives_way_to_an_exact_run(self):
        common = ("--cache=4K,4,64", "--cache=256K,16,64", "--kernel=matmul-blocked:n=200,tile=32")
        report = self.sweep(*common, "--sample", "--vary", "machine.seed=1")
        self.assertEqual(misses(report, "L2"), [level(self.report(*common), "L2")["misses"]])
        self.assertEqual(report["rows"][0]["sampling"]["fraction"], 1)

    def test_whole_configs(self):
        self.write("my.cfg", "[L1D]\nsize=64K\nways=16\nline=64\n")
        report = self.sweep("--ideal", "--vary", "config=i5-8400,./my.cfg", "--kernel", NINE_LINES)
        self.assertEqual(misses(report), [90, 9])

    def test_a_damaged_trace_gives_no_report(self):
        self.write("good.txt", scattered_trace())
        self.write("bad.txt", scattered_trace() + " L xyz,8\n")
        message = self.refusal("sweep", *self.SETTINGS, *SMALL, "good.txt", "bad.txt", "--jobs=4")
        self.assertRegex(message, r"bad.txt.*6001")

    @needs_tracer
    def test_a_program_runs_once(self):
        program = ("--", "sh", "-c", "echo ran >> log")
        report = self.sweep(*self.SETTINGS, *SMALL, "--jobs=3", *program)
        self.assertEqual((self.folder / "log").read_text(), "ran\n")
        by_size = misses(report)[::2]
        self.assertEqual(by_size, sorted(set(by_size), reverse=True))


class Ranking(SweepTest):
    def test_sizes_spike_at_powers_of_two(self):
        """A column of n lines fits 512 lines, unless its stride reaches only a few sets."""
        sizes = ("--vary", "n=120..136:8,248..264:8")
        arguments = ("sweep", *SMALL, "--kernel", "transpose-naive:type=f64", *sizes)
        report = self.report(*arguments)
        self.assertEqual(report["measure"], "L1D.misses/element")
        self.assertEqual([point["n"] for point in marked(report, "spike")], [128, 256])
        scores = [row["score"] for row in report["rows"]]
        self.assertEqual((scores[1], scores[4]), (1 + 1 / 8, 1 + 1 / 8))
        self.assertAlmostEqual(scores[0], 2 / 8, delta=0.01)
        self.assertIn("at n = 128, 256", self.cachesim(*arguments).stdout)

    def test_a_second_loop_reads_the_permutation_again_and_narrow_elements_halve_it(self):
        n = 1 << 14
        caches = ("--cache", "1K,8,64", "--cache", "1M,16,64", "--kernel", f"permute-inverse:n={n}")
        varied = ("--vary", "type=f64,f32", "--vary", "loops=1,2")
        report = self.sweep(*caches, *varied, "--by", "L1D.read_misses")
        lines = [n * 8 // 64, n * 4 // 64]
        expected = [lines[0], 2 * lines[0], lines[1], 2 * lines[1]]
        self.assertEqual([row["score"] for row in report["rows"]], expected)
        self.assertEqual(misses(report, "L2"), [3 * lines[0]] * 2 + [3 * lines[1]] * 2)
        (best,) = marked(report, "best")
        self.assertEqual((best["type"], best["loops"]), ("f32", 1))

    def test_the_measure_suits_what_is_varied(self):
        self.write("short.txt", scattered_trace(100))
        self.write("long.txt", scattered_trace(200))
        kernel = "--kernel triad:n=1000"
        for arguments, measure in {
            f"{kernel} --ideal --vary L2.ways=4,8": "L2.misses",
            f"{kernel} --vary config=i5-8400,zen4": "L1D.fills",
            f"{kernel} --vary L1D.prefetch=none,next-line+stride": "L1D.misses",
            f"{kernel} --vary TLB1.entries=32,64": "TLB1.misses",
            f"{kernel} --ideal --vary n=100,200 --warmup 10": "L1D.misses/access",
            f"{kernel} --vary n=100,200 --by MEMORY.bytes/Access": "memory.bytes/access",
            "--ideal short.txt long.txt": "L1D.misses/access",
        }.items():
            self.assertEqual(self.sweep(*arguments.split())["measure"], measure)

    def test_each_trace_has_its_own_best(self):
        self.write("a.txt", " L 0,8\n L 1000,8\n" * 10)
        self.write("b.txt", " L 0,8\n L 1000,8\n L 2000,8\n" * 10)
        report = self.sweep("--cache", "4K,1,64", "--vary", "L1D.ways=1,2,4", "a.txt", "b.txt")
        best = [(point["source"], point["L1D"]["ways"]) for point in marked(report, "best")]
        self.assertEqual(best, [("a.txt", 2), ("a.txt", 4), ("b.txt", 4)])

    def test_a_measure_that_a_trace_lacks_is_missing(self):
        self.write("a.txt", scattered_trace(10))
        arguments = ("sweep", *SMALL, "--vary", "L1D.ways=1,2", "a.txt", "--by=L1D.misses/element")
        self.assertEqual([row["score"] for row in self.report(*arguments)["rows"]], [None, None])
        self.assertIn("no figure", self.cachesim(*arguments).stdout)


class Output(SweepTest):
    ARGUMENTS = ("sweep", *SMALL, "--kernel", NINE_LINES, "--vary", "L1D.ways=4,8,16")

    def test_text(self):
        text = self.cachesim(*self.ARGUMENTS).stdout
        self.assertIn("Best: L1D.ways=16, with 9 L1D misses", text)
        self.assertRegex(text, r"16 +9 +1 +best")
        self.assertRegex(text, r"8 +90 +10 +spike")

    def test_csv_has_a_line_for_each_point(self):
        rows = csv.DictReader(io.StringIO(self.cachesim(*self.ARGUMENTS, "--csv").stdout))
        found = [(row["values.L1D.ways"], row["levels.L1D.misses"], row["best"]) for row in rows]
        self.assertEqual(found[1:], [("8", "90", "false"), ("16", "9", "true")])

    def test_names_stay_text_on_the_page(self):
        self.write("<script>.txt", scattered_trace(10))
        self.write("b.txt", scattered_trace(20))
        self.cachesim("sweep", *SMALL, "<script>.txt", "b.txt", "--html", "page.html")
        page = (self.folder / "page.html").read_text()
        self.assertIn("<svg", page)
        self.assertIn("<script>.txt", html.unescape(page))
        self.assertNotIn("<script>.txt", page)


if __name__ == "__main__":
    unittest.main()
