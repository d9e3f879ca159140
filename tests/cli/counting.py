"""The counting rules: cachesim's own, and those of other tools."""

import json
import unittest

from support import SAMPLES, CommandTest, level, needs_samples

DEMAND = ("reads", "writes", "read_misses", "write_misses")


def demand(row):
    return tuple(row[key] for key in DEMAND)


class Rules(CommandTest):
    def count(self, rules, trace, trace_format="lackey"):
        caches = ("--cache", "128,1,64", "--cache", "1K,4,64")
        return self.report("--count", rules, *caches, "--format", trace_format, "-", stdin=trace)

    def test_an_access_over_two_lines(self):
        for rules, lookups in [("native", 2), ("dinero", 2), ("cachegrind", 1), ("cachelab", 1)]:
            with self.subTest(rules):
                for row in self.count(rules, " L 103c,8\n")["levels"]:
                    self.assertEqual(demand(row), (lookups, 0, lookups, 0))

    def test_a_modify(self):
        for rules, writes in [("native", 1), ("dinero", 1), ("cachegrind", 0), ("cachelab", 1)]:
            with self.subTest(rules):
                report = self.count(rules, " M 1000,8\n")
                self.assertEqual(demand(report["levels"][0]), (1, writes, 1, 0))
                self.assertEqual(report["accesses"]["writes"], writes)

    def test_what_a_dirty_victim_is_at_the_next_level(self):
        trace = " S 1000,8\n L 1080,8\n"
        for rules, expected, writebacks in [
            ("native", (1, 1, 1, 1), 1),
            ("dinero", (2, 1, 2, 0), 1),
            ("cachegrind", (1, 1, 1, 1), 0),
        ]:
            with self.subTest(rules):
                first, second = self.count(rules, trace)["levels"]
                self.assertEqual(demand(second), expected)
                self.assertEqual(first["writebacks"], writebacks)

    def test_only_dinero_flushes_at_the_end(self):
        for rules, dirty, written in [("native", 1, 0), ("dinero", 0, 64)]:
            report = self.count(rules, " S 1000,8\n")
            self.assertEqual(level(report, "L1D")["dirty_at_end"], dirty)
            self.assertEqual(report["memory"]["bytes_written"], written)

    def test_dinero_does_not_fetch_a_line_that_is_written_whole(self):
        self.assertEqual(level(self.count("dinero", " S 1000,64\n"), "L1D")["fills"], 0)
        self.assertEqual(level(self.count("native", " S 1000,64\n"), "L1D")["fills"], 1)


@needs_samples
class DineroIV(CommandTest):
    """Against the counts that Dinero IV printed for twelve hierarchies."""

    def setUp(self):
        super().setUp()
        self.cases = json.loads((SAMPLES / "dinero/cases.json").read_text())
        self.assertEqual(len(self.cases), 12)

    def simulate(self, case, rules):
        text = ""
        for cache in case["levels"]:
            text += f"[{cache['name']}]\n"
            text += "".join(f"{key} = {value}\n" for key, value in cache.items() if key != "name")
        config = self.write("case.cfg", text)
        return self.report("--config", config, "--count", rules, SAMPLES / "dinero/mixed.xdin")["levels"]

    def test_its_rules_give_its_counts(self):
        for number, case in enumerate(self.cases):
            with self.subTest(number):
                levels = self.simulate(case, "dinero")
                self.assertEqual([*map(demand, levels)], [*map(demand, case["expected"])])

    def test_native_rules_agree_on_plain_hierarchies(self):
        for number, case in enumerate(self.cases):
            if case["plain"]:
                with self.subTest(number):
                    first, *lower = self.simulate(case, "native")
                    self.assertEqual(demand(first), demand(case["expected"][0]))
                    self.assertEqual(
                        [row["misses"] for row in lower],
                        [row["read_misses"] for row in case["expected"][1:]],
                    )


if __name__ == "__main__":
    unittest.main()
