"""What every command does when its output cannot be written, or would replace something."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import unittest

from support import CACHESIM, CommandTest
from tracing import TracingTest, needs_tracer

SMALL = ("--cache", "1K,2,64", "--kernel", "transpose-naive:n=8")
ENDLESS = ("--cache", "1K,2,64", "--kernel", "random:count=1e12")
SEEDS = ("--vary", "machine.seed=1,2")
REPORTS = [
    SMALL,
    ("explain", *SMALL),
    ("sweep", *SMALL, *SEEDS),
    ("steps", "0", "64"),
    ("learn", "--json", "conflict"),
    ("list", "kernels"),
]


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


class OutputTest(CommandTest):
    def files(self):
        return {path.name: path.read_text() for path in self.folder.rglob("*") if path.is_file()}


class NoRoom(OutputTest):
    def test_standard_output(self):
        others = [("--help",), ("explain", "-h"), ("--version",), ("list", "configs", "zen4")]
        others += [(*SMALL, "--csv"), ("sweep", *SMALL, *SEEDS, "--results=r", "--list-jobs=2")]
        for command in REPORTS + others:
            with self.subTest(command), open("/dev/full", "w") as full:
                done = subprocess.run(
                    [CACHESIM, *command], input=b"", stdout=full, stderr=subprocess.PIPE
                )
                self.assertEqual(done.returncode, 1)
                self.assertEqual(done.stderr.count(b"No space left"), 1)

    def test_a_file_stays_as_it_was_with_nothing_beside_it(self):
        self.write("out", "old")
        commands = [(*command, "--html", "out") for command in REPORTS]
        commands += [(*SMALL, "--cachegrind-out", "out"), ("sweep", *SMALL, *SEEDS, "--results=r")]
        for command in commands:
            with self.subTest(command):
                self.assertIn("File too large", self.refusal(*command, preexec_fn=fill_the_disk))
                self.assertEqual(self.files(), {"out": "old"})


class NoPlace(OutputTest):
    def test_is_found_before_the_run(self):
        self.write("file", "")
        causes = {"absent/p.html": "No such file", ".": "directory", "file/p": "Not a directory"}
        for command in ((), ("explain",), ("sweep", *SEEDS), ("sweep", *SEEDS, "--results=r")):
            for path, cause in causes.items():
                with self.subTest(command=command, path=path):
                    self.assertIn(cause, self.refusal(*command, *ENDLESS, "--html", path))
        self.assertIn("not a folder", self.refusal("sweep", *ENDLESS, *SEEDS, "--results=file"))

    def test_a_page_may_go_into_the_new_folder_of_results(self):
        self.cachesim("sweep", *SMALL, *SEEDS, "--results", "r", "--html", "r/page.html")
        self.assertIn("</html>", self.files()["page.html"])


class Inputs(OutputTest):
    def test_a_varied_config_is_not_replaced(self):
        config = "[L1D]\nsize=4K\nways=4\nline=64\n"
        self.write("my.cfg", config)
        command = ("sweep", "--kernel", "fill:n=8", "--vary", "config=zen4,my.cfg")
        self.assertIn("would overwrite", self.refusal(*command, "--html", "./my.cfg"))
        self.assertEqual(self.files(), {"my.cfg": config})

    def test_the_program_is_not_replaced(self):
        shutil.copy(shutil.which("true"), self.folder / "a.out")
        for option in (("--html",), ("--cachegrind-out",), ("trace", "-o")):
            message = self.refusal(*option, "a.out", "--", "./a.out", status=2)
            self.assertIn("would overwrite", message)

    def test_two_outputs_need_two_files(self):
        message = self.refusal(*SMALL, "--html", "out", "--cachegrind-out", "out", status=2)
        self.assertIn("the same file", message)


class Terminal(CommandTest):
    def test_gets_no_binary_trace_by_any_name(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        for option in ([], ["--to=BIN"], ["--to=native"]):
            command = [CACHESIM, "trace", "--kernel=fill:n=1", "-o-", *option]
            done = subprocess.run(command, stdout=theirs, stderr=subprocess.PIPE)
            self.assertIn(b"would garble", done.stderr)


class Interrupted(OutputTest):
    def test_a_reader_that_leaves_ends_the_command_quietly(self):
        command = [CACHESIM, "steps", "--json", *map(str, range(2000))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", -signal.SIGPIPE))

    def test_ctrl_c_ends_a_page_that_nobody_reads(self):
        command = [CACHESIM, "steps", "--html", "/dev/stdout", *map(str, range(2000))]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.read(1)
            while process.poll() is None:
                process.send_signal(signal.SIGINT)
            self.assertEqual(process.returncode, -signal.SIGINT)


@needs_tracer
class PartialRun(TracingTest):
    def test_writes_a_new_page_but_replaces_none(self):
        program = self.compile("int main(void) { *(volatile int *)0 = 1; }")
        old = self.write("old.html", "old")
        for command in ((), ("explain",), ("sweep", *SEEDS)):
            with self.subTest(command):
                done = self.cachesim(*command, "--html", old, "--", program, status=1)
                self.assertIn("Partial run", done.stdout)
                self.assertIn("was not replaced", done.stderr)
                self.assertEqual(old.read_text(), "old")
        self.cachesim("--html", "new.html", "--", program, status=1)
        self.assertIn("Partial run", (self.folder / "new.html").read_text())


if __name__ == "__main__":
    unittest.main()
