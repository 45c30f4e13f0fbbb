"""Holds the command to the record of each release, in tests/release."""

import json
import shutil
import sys
from pathlib import Path

from support import CommandTest

RELEASES = Path(__file__).resolve().parents[1] / "release"
sys.path.append(str(RELEASES))
from observe import content_of, flags_in, keys_in  # noqa: E402


class Releases(CommandTest):
    def check_each(self, section, check):
        records = sorted(RELEASES.glob("v*/command.json"))
        self.assertTrue(records)
        for record in records:
            shutil.copytree(record.parent / "files", self.folder, dirs_exist_ok=True)
            for line, recorded in json.loads(record.read_text())[section].items():
                with self.subTest(release=record.parent.name, line=line):
                    check(line, recorded)

    def test_every_flag_and_choice_is_still_offered(self):
        def check(name, recorded):
            offered = set(flags_in(self.run_command(f"{name} --help").stdout))
            self.assertEqual(set(recorded) - offered, set())

        self.check_each("flags", check)

    def test_every_json_key_is_still_there_with_its_kind(self):
        # This has a value, or is null, according to the clock.
        unsteady = {".results[].payback_calls: number"}
        if self.result("devices")["gpus"]:
            unsteady |= {".no_gpu_because", ".no_gpu_because: string"}

        def check(line, recorded):
            self.assertEqual(set(recorded) - unsteady - set(keys_in(self.result(line))), set())

        self.check_each("keys", check)

    def test_files_read_as_they_did(self):
        def check(line, recorded):
            self.assertEqual(content_of(self.run_command(line).stdout), recorded)

        self.check_each("readings", check)
