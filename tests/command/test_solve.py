import os
import resource
import subprocess
import unittest
from pathlib import Path

from support import COMMAND, HEADER, CommandTest


class Solve(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtx", HEADER + "2 2 4\n1 1 2\n1 2 1\n2 1 1\n2 2 3\n")

    def test_b_may_have_several_columns_or_be_left_out(self):
        self.write("b.txt", "4 2\n7 1\n")
        found = self.result("solve a.mtx b.txt --solver cg --type f32 -o x.txt")
        self.assertEqual((found["solver"], found["type"], found["rank"]), ("cg", "f32", None))
        for value, expected in zip(self.read("x.txt").split(), (1, 1, 2, 0), strict=True):
            self.assertAlmostEqual(float(value), expected, 5)
        done = self.run_command("solve a.mtx -o -")
        self.assertIn("b is A times ones", done.stderr)
        self.assertEqual(done.stdout, "1\n1\n")

    def test_a_failure_writes_no_x(self):
        self.write("b.txt", "1\nabc\n")
        self.assert_fails("solve a.mtx b.txt -o x.txt", "line 2")
        self.assert_fails("solve a.mtx missing.txt -o x.txt", "cannot open")
        self.write("s.mtx", HEADER + "2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 4\n")
        self.write("b.txt", "1\n1\n")
        self.assert_fails("solve s.mtx b.txt -o x.txt", "singular")
        self.assertFalse((self.folder / "x.txt").exists())

    def test_no_cap_on_the_address_space_makes_it_hang(self):
        self.run_command("generate star7 --size 14 --values laplacian -o cube.mtx")
        self.run_command("solve cube.mtx --solver cholesky")
        for mebibytes in range(150, 450, 60):
            done = subprocess.run(
                [COMMAND, *"solve cube.mtx --threads 1".split()], cwd=self.folder, capture_output=True, text=True, timeout=60,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20,) * 2),
            )  # fmt: skip
            self.assertRegex(done.stdout + done.stderr, "cholesky|out of memory|failed to map")


@unittest.skipUnless(os.environ.get("SPREORDER_MATRICES"), "SPREORDER_MATRICES is not set")
class RealSystems(CommandTest):
    def path(self, name):
        return str(Path(os.environ["SPREORDER_MATRICES"]).resolve() / name)

    def test_each_kind_solves_to_a_small_backward_error(self):
        for solver, names in {
            "cholesky": ["s3rmt3m3.mtx.gz", "bcsstk02.rsa", "1138_bus.mtx.gz", "mhd1280b.mtx.gz"],
            "lu": ["cavity14.tar.gz", "bayer10.mtx.gz", "memplus.mtx.gz", "bips98_606.mtx.gz", "arc130.rua", "plskz362.mtx"],
            "qr": ["illc1033.rra", "Franz6_id1959_aug.mtx.gz", "aa3.rb"],
        }.items():
            for name in names:
                found = self.result("solve", self.path(name))
                self.assertEqual(found["solver"], solver, name)
                self.assertLess(found["backward_error"], 1e-14, name)

    def test_a_bundles_own_b(self):
        self.assertLess(self.result("solve --own-b", self.path("cavity14.tar.gz"))["relative_residual"], 1e-12)

    def test_zenios_is_singular(self):
        done = self.run_command("solve --solver lu", self.path("zenios.mtx"), status=1)
        self.assertIn("singular", done.stderr)
        self.assertLess(self.result("solve --solver qr", self.path("zenios.mtx"))["rank"], 2873)

    def test_on_the_gpu(self):
        self.needs_gpu()
        for solver, name in (("cg", "1138_bus.mtx.gz"), ("cg", "s3rmt3m3.mtx.gz"), ("bicgstab", "memplus.mtx.gz")):
            found = self.result(f"solve --device cuda --solver {solver}", self.path(name))
            self.assertEqual(found["device"], "cuda:0")
            self.assertLess(found["relative_residual"], 1e-10)
