"""Miss counts of the kernels that follow from arithmetic, through the command line."""

import unittest

from support import CommandTest, level, named


class ClosedForms(CommandTest):
    """The default L1D has 64 sets of 8 lines of 64 bytes."""

    def ideal(self, spec):
        return self.report("--ideal", "--kernel", spec)

    def first_level(self, spec):
        return level(self.ideal(spec), "L1D")

    def test_a_transpose_misses_on_every_store_and_one_load_in_eight(self):
        report = self.ideal("transpose-naive:n=1024,type=f64")
        self.assertEqual(level(report, "L1D")["write_misses"], 1024 * 1024)
        self.assertEqual(level(report, "L1D")["read_misses"], 1024 * 1024 // 8)
        self.assertEqual(level(named(report["arrays"], "out"), "L1D")["misses"], 1024 * 1024)

    def test_padding_or_a_buffer_leaves_one_miss_a_line(self):
        lines = 2 * 256 * 256 // 8
        self.assertEqual(self.first_level("transpose-naive:n=256,pad=8")["misses"], lines)
        self.assertEqual(self.first_level("transpose-blocked:n=256,tile=8")["misses"], lines)
        self.assertEqual(self.first_level("transpose-recursive:n=256,tile=8")["misses"], lines)
        buffered = self.ideal("transpose-buffered:n=256,tile=8")
        for name in "in", "out":
            self.assertEqual(level(named(buffered["arrays"], name), "L1D")["misses"], lines // 2)

    def test_nine_lines_thrash_a_set_of_eight(self):
        for keys, misses in ("8,stride=4096", 8), ("9,stride=4096", 90), ("9,stride=4160", 9):
            self.assertEqual(self.first_level(f"stride:reps=10,lines={keys}")["misses"], misses)

    def test_a_triad_makes_three_loads_and_a_store_a_vector(self):
        n = 1 << 16
        for width in 1, 2, 4, 8:
            report = self.ideal(f"triad:n={n},width={width}")
            self.assertEqual(report["accesses"]["reads"], 3 * n // width)
            self.assertEqual(report["accesses"]["writes"], n // width)
            self.assertEqual(level(report, "L1D")["misses"], 3 * n // 8)

    def test_matrices_that_fit_miss_once_a_line_in_any_order(self):
        for order in "ijk", "ikj", "jik", "jki", "kij", "kji", "blocked", "ktiled", "ijtiled":
            self.assertEqual(self.first_level(f"matmul-{order}:n=32")["misses"], 3 * 32 * 32 // 8)

    def test_ikj_streams_b_once_for_each_row_of_c(self):
        report = self.ideal("matmul-ikj:n=128")
        self.assertEqual(level(named(report["arrays"], "B"), "L1D")["misses"], 128**3 // 8)

    def test_a_misaligned_fill_straddles_lines(self):
        first = self.first_level("fill:n=800,offset=4")
        self.assertEqual((first["writes"], first["misses"]), (900, 101))

    def test_shared_counters_miss_at_every_increment(self):
        self.assertEqual(self.first_level("false-sharing:n=100,threads=2")["read_misses"], 200)
        self.assertEqual(self.first_level("false-sharing:n=100,threads=2,pad=7")["misses"], 2)

    def test_a_wrong_spec_is_refused_with_the_nearest_name(self):
        done = self.refusal("--kernel", "transpose-niave")
        self.assertIn("did you mean 'transpose-naive'", done)


if __name__ == "__main__":
    unittest.main()
