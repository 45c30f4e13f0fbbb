"""Files that releases wrote, in tests/stored, read as they did then."""

import json
import re
import shutil
from pathlib import Path

from support import CommandTest

STORED = Path(__file__).resolve().parents[1] / "stored"
COMMENT = re.compile(r"%(?!%)|# dense:")


class Stored(CommandTest):
    def check(self, version):
        shutil.copytree(STORED / version, self.folder, dirs_exist_ok=True)
        for line, recorded in json.loads(self.read("readings.json")).items():
            with self.subTest(line=line):
                printed = self.run_command(line).stdout.splitlines()
                self.assertEqual([each for each in printed if not COMMENT.match(each)], recorded)

    def test_version_1(self):
        self.check("v1")

    def test_version_2(self):
        self.check("v2")
