"""Nothing is lost when an output replaces a file."""

import os
import random
import shutil
import struct
import unittest
from pathlib import Path

import support
from support import HEADER, CommandTest

MATRIX = HEADER + "2 2 2\n1 2 3\n2 1 4\n"


class Replacing(CommandTest):
    def test_an_input_that_was_read_in_part_is_not_replaced(self):
        self.write("a.mtx", MATRIX)
        self.write("b.vec", "1\n2\n")
        whole = {}
        for ending, header in (("mat", 128), ("petsc", 0)):
            self.run_command(f"convert a.mtx a.{ending}")
            self.run_command(f"convert b.vec b.{ending}")
            a, b = ((self.folder / f"{stem}.{ending}").read_bytes() for stem in "ab")
            whole[f"w.{ending}"] = a + b[header:]
            self.run_command(f"reorder a.{ending} --method rcm -o a.{ending}")
        whole["w.csv"] = b"source,target,weight,remark\n0,1,2,kept\n"
        whole["w.graph"] = b"2 1 100\n7 2\n9 1\n"
        whole["out.w"] = b"% asym posweighted\n1 2 3 1700000000\n"
        for name, content in whole.items():
            (self.folder / name).write_bytes(content)
            for line in (f"reorder {name} --method rcm -o {name}", f"convert {name} ./{name}"):
                self.assert_fails(f"{line} --to mtx", "data that was not read", status=2)
                self.assertEqual((self.folder / name).read_bytes(), content)
        self.assert_fails("spmv a.mtx --x w.mat -o w.mat", "data that was not read", status=2)

    def test_names_are_not_replaced_by_numbers(self):
        self.write("g.csv", "source,target\nab,cd\n")
        self.assert_fails("reorder g.csv --method rcm --compact -o g.csv", "ids", status=2)
        self.run_command("reorder g.csv --method rcm --compact --keep-ids -o g.csv")
        self.assertEqual(self.read("g.csv"), "source,target\nab,cd\n")

    def test_outputs_that_meet_through_a_dangling_link(self):
        self.write("a.mtx", MATRIX)
        (self.folder / "link.txt").symlink_to("b.mtx")
        self.assert_fails(
            "reorder a.mtx --method rcm -o b.mtx --perm link.txt", "two outputs", status=2
        )
        self.assertFalse((self.folder / "b.mtx").exists())

    @unittest.skipUnless(os.geteuid() == 0, "it takes root to be two users")
    def test_another_users_file_in_a_sticky_folder(self):
        build = Path(support.COMMAND).resolve().parents[1]
        shutil.copy(support.COMMAND, self.folder / "command")
        for library in build.glob("lib/libspreorder*.so.*"):
            shutil.copy(library, self.folder)
        self.folder.chmod(0o1777)
        for name, text in (("a.mtx", MATRIX), ("mine.mtx", "old"), ("theirs.txt", "")):
            self.write(name, text)
            (self.folder / name).chmod(0o666)
        nobody = 65534
        os.chown(self.folder / "mine.mtx", nobody, nobody)
        self.assert_fails(
            "reorder a.mtx --method rcm -o mine.mtx --perm theirs.txt",
            "theirs.txt: cannot write",
            user=nobody,
            executable=self.folder / "command",
            env={"LD_LIBRARY_PATH": f"{self.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"},
        )
        self.assertEqual(self.read("mine.mtx"), "old")

    def test_a_flipped_bit_in_a_compressed_output_changes_no_matrix(self):
        rng = random.Random(1)
        values = "".join(f"{i} {i} {rng.random()}\n" for i in range(1, 41))
        self.write("a.mtx", HEADER + "40 40 40\n" + values)
        expected = self.run_command("convert a.mtx -").stdout
        for ending in ("zst", "gz", "xz", "bz2"):
            path = self.folder / f"a.mtx.{ending}"
            self.run_command(f"convert a.mtx {path.name}")
            self.assertEqual(self.run_command(f"convert {path.name} -").stdout, expected)
            whole = path.read_bytes()
            for at in rng.sample(range(32, len(whole) - 32), 25):
                flipped = struct.pack("B", whole[at] ^ 1 << rng.randrange(8))
                path.write_bytes(whole[:at] + flipped + whole[at + 1 :])
                done = self.run_command(f"convert {path.name} -", status=None)
                self.assertIn((done.returncode, done.stdout), ((1, ""), (0, expected)))
