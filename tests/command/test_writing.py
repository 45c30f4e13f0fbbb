"""Outputs: what they may replace, and the forms of permutations and names."""

import itertools
import os
import subprocess
import unittest

from support import COMMAND, HEADER, CommandTest

PATH = HEADER + "4 4 7\n1 1 9\n1 3 1\n3 1 1\n3 4 2\n4 3 2\n4 2 3\n2 4 3\n"
GENES = "source,target,weight\nTP53,MDM2,1\nEGFR,TP53,2\nMDM2,7157,3\n"


class Writing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtx", PATH)
        self.write("p.txt", "1\n2\n3\n0\n")

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_no_input_is_replaced_by_another_kind(self):
        self.write("b.mtx", PATH)
        self.write("g.csv", "0,1\n1,2\n")
        os.symlink("a.mtx", self.folder / "link.txt")
        before = self.contents()
        for line in (
            "reorder a.mtx --method rcm --perm a.mtx",
            "reorder a.mtx --method rcm --perm link.txt",
            "reorder --method rcm --perm a.mtx b.mtx",
            "compare --html a.mtx b.mtx",
            "compare --csv g.csv b.mtx",
            "spmv a.mtx -o a.mtx",
            "solve a.mtx p.txt --solver cg --history p.txt",
            "partition a.mtx --parts 2 -o ./a.mtx",
            "permute a.mtx --perm p.txt -o p.txt",
            "info a.mtx --jaccard a.mtx",
            "convert g.csv b.mtx --compact --id-map g.csv",
        ):
            with self.subTest(line):
                self.assert_fails(line, "would replace", status=2)
                self.assertEqual(self.contents(), before)

    def test_a_file_may_replace_one_of_its_kind(self):
        for _ in range(2):
            self.run_command("reorder a.mtx --method rcm -o a.mtx --perm q.mtx")
            self.run_command("compare a.mtx --methods rcm --csv r.csv")
            self.run_command("spmv a.mtx --x p.txt -o p.txt")
        self.assertEqual(self.result("info a.mtx")["bandwidth"], 1)

    def test_dev_stdout_is_standard_output(self):
        expected = self.run_command("reorder a.mtx --method rcm -o -").stdout
        for name in ("/dev/stdout", "/dev/fd/1"):
            line = f"reorder a.mtx --method rcm -o {name}"
            self.assertEqual(self.run_command(line).stdout, expected)
            with open(self.folder / "out", "w") as out:
                options = dict(cwd=self.folder, stdout=out, stderr=subprocess.DEVNULL)
                subprocess.run([COMMAND, *line.split()], check=True, **options)
            self.assertEqual(self.read("out"), expected)

    def test_outputs_are_checked_first_and_replaced_together(self):
        before = self.contents()
        line = "reorder {} --method rcm --perm p.txt -o {}".format
        self.assert_fails(line("missing.mtx", "nowhere/b.mtx"), "nowhere/b.mtx")
        self.assert_fails(line("missing.mtx", "b.unknown"), "--to", status=2)
        self.assert_fails(
            line("a.mtx", "b.mtx --store hermitian --type cf64 -o /dev/full --to mtx"), "full"
        )
        self.assert_fails(line("a.mtx", "b.graph"), "diagonal")
        self.assertEqual(self.contents(), before)

    def test_the_group_and_owner_are_kept(self):
        groups = set(os.getgroups()) - {os.getgid()} if os.getuid() else {12345}
        if not groups:
            raise unittest.SkipTest("this user has no second group")
        owner, group = os.getuid() or 12345, groups.pop()
        os.chown(self.folder / "p.txt", owner, group)
        os.chmod(self.folder / "p.txt", 0o664)
        self.run_command("reorder a.mtx --method rcm --perm p.txt")
        found = os.stat(self.folder / "p.txt")
        self.assertEqual((found.st_uid, found.st_gid, found.st_mode & 0o777), (owner, group, 0o664))

    def test_permuting_a_table_only_moves_rows(self):
        self.write("ids.csv", "customer\r\n100000\r\n1234567890123456789\r\n007\r\n2.50\r\n")
        self.assertEqual(self.run_command("permute ids.csv --perm p.txt -o out.csv").stderr, "")
        moved = b"customer\r\n2.50\r\n100000\r\n1234567890123456789\r\n007\r\n"
        self.assertEqual((self.folder / "out.csv").read_bytes(), moved)
        self.assertIn("rounded", self.run_command("permute ids.csv --perm p.txt -o o.npy").stderr)

    def test_a_skew_file_has_no_diagonal(self):
        self.write("s.mtx", HEADER + "2 2 3\n1 1 0\n2 1 5\n1 2 -5\n")
        for store in ("auto", "skew-symmetric"):
            lines = self.run_command(f"convert s.mtx - --store {store}").stdout.splitlines()
            self.assertEqual("skew" in lines[0], "1 1 0" not in lines)
            self.assertIn("2 1 5", lines)

    def test_metis_weights_are_positive(self):
        for weight in (0, -2):
            self.write("w.mtx", HEADER + f"2 2 2\n1 2 {weight}\n2 1 {weight}\n")
            self.assert_fails("convert w.mtx w.graph", "--as-graph")

    def test_permutations_in_each_form(self):
        self.run_command("reorder a.mtx --method random --seed 3 --perm q.txt -o b.mtx")
        new_of_old = [int(word) for word in self.read("q.txt").split()]
        maps = {"new-of-old": new_of_old, "old-of-new": [new_of_old.index(i) for i in range(4)]}
        self.assertNotEqual(*maps.values())
        for base, direction in itertools.product((0, 1), maps):
            form = f"--perm q.txt --perm-base {base} --perm-direction {direction}"
            self.run_command(f"reorder a.mtx --method random --seed 3 {form}")
            self.assertEqual(self.read("q.txt").split(), [str(i + base) for i in maps[direction]])
            self.assertEqual(
                self.run_command(f"permute a.mtx {form} -o -").stdout, self.read("b.mtx")
            )
            restored = self.run_command(f"permute b.mtx {form} --inverse -o -").stdout
            self.assertEqual(sorted(restored.splitlines()), sorted(PATH.splitlines()))

    def test_a_wrong_base_is_named(self):
        self.write("one.txt", "2\n3\n4\n1\n")
        self.assert_fails("permute a.mtx --perm one.txt -o -", "--perm-base 1")
        self.assert_fails("permute a.mtx --perm p.txt --perm-base 1 -o -", "--perm-base 0")

    def test_a_permutation_serves_wherever_a_method_does(self):
        self.run_command("reorder a.mtx --method rcm --perm q.txt")
        for line, key in (
            ("info", "heatmap"),
            ("spy", "picture"),
            ("spmv", "norm_y"),
            ("solve --solver lu", "rank"),
        ):
            given = self.result(f"{line} a.mtx --perm q.txt")
            self.assertEqual(given["method"], "given")
            self.assertEqual(given[key], self.result(f"{line} a.mtx --method rcm")[key])
            self.assert_fails(f"{line} a.mtx --perm q.txt --method rcm", "not both", status=2)
        self.assertIn("its own order", self.result("solve a.mtx --perm q.txt")["account"])
        found = self.result("compare a.mtx --perm q.txt --methods none --rank-by bandwidth")
        self.assertEqual(
            [(row["method"], row["bandwidth"]) for row in found["results"]],
            [("given", 1), ("none", 2)],
        )
        self.run_command(found["files"][0]["command"].removeprefix("spreorder"))
        self.assertEqual(self.result("info reordered.mtx")["bandwidth"], 1)

    def test_names_follow_their_vertices(self):
        self.write("g.csv", GENES)
        edges = sorted(GENES.splitlines())
        self.run_command("reorder g.csv --compact --method random --id-map ids.txt -o b.mtx")
        self.assertNotEqual(self.read("ids.txt").split(), ["7157", "EGFR", "MDM2", "TP53"])
        for line in (
            "convert b.mtx - --ids ids.txt",
            "reorder b.mtx --ids ids.txt --method rcm -o -",
            "permute g.csv --compact --perm p.txt -o -",
        ):
            found = self.run_command(f"{line} --keep-ids --to csv").stdout
            self.assertEqual(sorted(found.splitlines()), edges)
        y = self.run_command("spmv g.csv --compact --keep-ids -o -").stdout
        self.assertEqual(y, "7157 0\nEGFR 8\nMDM2 3\nTP53 3\n")
        self.run_command("partition g.csv --compact --keep-ids --parts 1 -o parts.csv")
        self.assertEqual(self.read("parts.csv"), "7157,0\nEGFR,0\nMDM2,0\nTP53,0\n")

    def test_integer_ids_follow_too(self):
        self.write("g.txt", "10 30\n30 40\n40 20\n")
        self.run_command("permute g.txt --compact --perm p.txt --id-map ids.txt -o b.mtx")
        self.assertEqual(self.read("ids.txt"), "40\n10\n20\n30\n")
        self.run_command("reorder g.txt --compact --method rcm --perm q.txt --id-map ids.txt")
        self.assertEqual(self.read("ids.txt"), "10\n20\n30\n40\n")
        self.assert_fails("convert a.mtx - --ids a.mtx --keep-ids --to csv", "ids, but a.mtx has 4")
