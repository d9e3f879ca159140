"""Each mechanism of real caches by itself, with counts worked out by arithmetic."""

import unittest

from support import CommandTest, level, named

BASE = 0x100000


def touching(kind, lines, size=8):
    return "".join(f" {kind} {BASE + 64 * line:x},{size}\n" for line in lines)


class Mechanisms(CommandTest):
    def simulate(self, caches, settings, source):
        """The source is a kernel or, if it has lines, a trace."""
        options = [word for cache in caches.split() for word in ("--cache", cache)]
        options += [word for setting in settings.split() for word in ("--set", setting)]
        if "\n" in source:
            return self.report(*options, "--format", "lackey", "-", stdin=source)
        return self.report(*options, "--kernel", source)

    def check(self, report, name, **expected):
        self.assertEqual({key: level(report, name)[key] for key in expected}, expected)

    def test_write_through_passes_every_store(self):
        report = self.simulate("1K,2,64 8K,4,64", "L1D.write=through", touching("S", [0] * 10))
        self.check(report, "L1D", misses=1, bytes_out=80, dirty_at_end=0)
        self.check(report, "L2", writes=1 + 10, misses=1, dirty_at_end=1)

    def test_no_allocate_keeps_missing(self):
        report = self.simulate("1K,2,64", "L1D.allocate=no", touching("S", [0] * 10))
        self.check(report, "L1D", misses=10, fills=0)
        self.assertEqual(report["memory"], {"bytes_read": 0, "bytes_written": 80})

    def test_line_sizes_may_differ_either_way(self):
        report = self.simulate("1K,2,64 1K,2,1 8K,2,256", "", touching("L", range(8)))
        self.check(report, "L2", reads=512, misses=512)
        self.check(report, "L3", reads=512, misses=2)

    def test_a_fully_associative_cache_holds_exactly_its_lines(self):
        for lines, misses in [(1000, 1000), (1001, 3003)]:
            report = self.simulate("64000,full,64", "", f"stride:lines={lines},stride=4096,reps=3")
            self.check(report, "L1D", misses=misses)

    def test_an_inclusive_level_takes_a_hot_line_from_above(self):
        """L2 never sees line 0's hits, so every fourth new line pushes it out."""
        trace = touching("L", [line for new in range(1, 41) for line in (0, new)] + [0])
        caches = "256,full,64 256,full,64"
        self.check(self.simulate(caches, "", trace), "L1D", misses=41)
        self.check(self.simulate(caches, "L2.inclusion=inclusive", trace), "L1D", misses=41 + 10)

    def test_an_exclusive_level_adds_to_the_capacity(self):
        trace = touching("L", [*range(12)] * 5)
        caches = "256,full,64 512,full,64"
        self.check(self.simulate(caches, "", trace), "L2", misses=60)
        self.check(self.simulate(caches, "L2.inclusion=exclusive", trace), "L2", misses=12)

    def test_next_line_leaves_one_miss_in_each_page(self):
        report = self.simulate("32K,8,64", "L1D.prefetch=next-line", touching("L", range(256)))
        self.check(report, "L1D", misses=4, fills=256)
        prefetches = level(report, "L1D")["prefetches"]
        self.assertEqual((prefetches["issued"], prefetches["useful"]), (252, 252))

    def test_unused_prefetches_are_wasted(self):
        trace = touching("L", range(0, 200, 2))
        report = self.simulate("512,full,64", "L1D.prefetch=adjacent-line", trace)
        self.check(report, "L1D", misses=100, fills=200)
        self.assertEqual(level(report, "L1D")["prefetches"]["wasted"], 100 - 4)

    def test_each_tlb_holds_its_entries(self):
        tlbs = "TLB1.entries=16 TLB2.entries=64 "
        for settings, pages, misses in [
            ("", 16, [16, 16]),
            ("", 17, [170, 17]),
            ("", 65, [650, 650]),
            ("machine.page=2M", 65, [1, 1]),
        ]:
            report = self.simulate("32K,8,64", tlbs + settings, touching("L", [*range(0, 64 * pages, 64)] * 10))
            self.assertEqual([tlb["misses"] for tlb in report["tlbs"]], misses)
            self.assertEqual(report["page_walks"], misses[1])

    def test_walks_read_through_the_cache(self):
        """The first walk reads four tables and the others one; a line holds eight entries."""
        report = self.simulate("32K,full,64", "TLB1.entries=4", touching("L", range(0, 64 * 64, 64)))
        self.check(report, "L1D", misses=64, walk_reads=3 + 64, walk_misses=3 + 8, fills=75)

    def test_random_frames_break_up_a_conflict_beyond_the_page(self):
        walk = "stride:lines=8,stride=256K,reps=10"
        caches = "4K,1,64 256K,4,64"
        self.check(self.simulate(caches, "", walk), "L2", misses=80)
        self.check(self.simulate(caches, "machine.mapping=random", walk), "L2", misses=8)

    def test_false_sharing_ends_with_padding_or_one_core(self):
        caches, kernel = "32K,8,64 1M,8,64", "false-sharing:n=100000,threads=2"
        shared = level(self.simulate(caches, "", kernel), "L1D")
        self.assertGreater(shared["coherence_misses"], 50)
        self.assertEqual(shared["false_sharing_misses"], shared["coherence_misses"])
        self.assertEqual(shared["misses"], 2 + shared["coherence_misses"])
        self.check(self.simulate(caches, "", kernel + ",pad=64"), "L1D", misses=2)
        self.check(self.simulate(caches, "machine.cores=1", kernel), "L1D", misses=1)

    def test_misses_are_charged_to_arrays(self):
        report = self.simulate("32K,8,64", "", "triad:n=8000,reps=1")
        for name in "abc":
            self.assertEqual(level(named(report["arrays"], name), "L1D")["misses"], 1000)


class ChangedWays(CommandTest):
    def test_lru_stands_in_for_a_policy_that_cannot_take_the_ways(self):
        nine_lines = ("--kernel", "stride:lines=9,stride=4096,reps=10")
        full = ("--set", "L1D.ways=full", *nine_lines)
        first = level(self.report(*full), "L1D")
        self.assertEqual((first["policy"], first["ways"], first["misses"]), ("lru", 512, 9))
        self.assertIn("cannot take these ways", " ".join(self.cachesim(*full).stdout.split()))
        sweep = self.cachesim("sweep", "--vary", "L1D.ways=8,full", *nine_lines).stdout
        self.assertIn("With 512 ways L1D is LRU", sweep)


if __name__ == "__main__":
    unittest.main()
