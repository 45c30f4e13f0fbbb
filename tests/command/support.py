import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

COMMAND = os.environ["SPREORDER"]
HEADER = "%%MatrixMarket matrix coordinate real general\n"


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def run_command(self, line, *more, status=0, **options):
        done = subprocess.run(
            [COMMAND, *line.split(), *more], cwd=self.folder, capture_output=True, text=True, **options
        )
        if "this build" in done.stderr and "install lib" in done.stderr:
            self.skipTest(done.stderr)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def result(self, line, *more):
        return json.loads(self.run_command(line, *more, "--json").stdout)

    def assert_fails(self, line, words, status=1, **options):
        done = self.run_command(line, status=status, **options)
        self.assertIn(words, done.stderr)
        self.assertEqual(done.stdout, "")

    def needs_gpu(self):
        if not self.result("devices")["gpus"]:
            self.assertIn(os.environ.get("SPREORDER_REQUIRE_GPU", ""), ("", "0"), "there is no GPU")
            self.skipTest("there is no GPU")
