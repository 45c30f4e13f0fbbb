import json

from support import HEADER, CommandTest

SIDE = 12


class Iterations(CommandTest):
    def setUp(self):
        super().setUp()
        self.run_command(f"generate star5 --size {SIDE} --values laplacian --scramble -o a.mtx")

    def numbers(self, name):
        return [float(word) for word in self.read(name).split()]

    def test_every_method_takes_every_preconditioner(self):
        for solver in ("cg", "minres", "bicgstab", "gmres"):
            for name in ("none", "jacobi", "block-jacobi", "fsai", "amg"):
                found = self.result(f"solve a.mtx --solver {solver} --preconditioner {name} -o x")
                self.assertEqual((found["solver"], found["preconditioner"]), (solver, name))
                self.assertLess(max(abs(value - 1) for value in self.numbers("x")), 1e-8)

    def test_a_preconditioner_makes_auto_iterate(self):
        self.assertEqual(self.result("solve a.mtx --preconditioner fsai")["solver"], "cg")

    def test_hints_ask_for_amg(self):
        self.write("ones.txt", "1\n" * SIDE**2)
        self.write("few.txt", "1 2\n" * 7)
        for flag in "--coordinates", "--near-null":
            self.assertEqual(self.result(f"solve a.mtx {flag} ones.txt")["preconditioner"], "amg")
            self.assert_fails(f"solve a.mtx {flag} few.txt", "are 7 x 2")
            self.assert_fails(f"solve a.mtx {flag} ones.txt --solver lu", "lu", status=2)

    def test_the_history_has_a_residual_for_each_iteration(self):
        found = self.result("solve a.mtx --solver gmres --restart 200 --history h.txt")
        history = self.numbers("h.txt")
        self.assertEqual(len(history), found["iterations"])
        self.assertEqual(history, sorted(history, reverse=True))
        self.assertLess(history[-1], 1e-10)

    def test_the_last_x_is_given_on_request_and_serves_as_a_guess(self):
        line = "solve a.mtx --solver cg --max-iterations 15 -o x.txt"
        self.assert_fails(line, "did not converge")
        self.assertFalse((self.folder / "x.txt").exists())
        found = json.loads(self.run_command(line + " --keep-last --json", status=1).stdout)
        self.assertEqual((found["converged"], found["iterations"]), (False, 15))
        self.assertLess(
            self.result("solve a.mtx --solver cg --guess x.txt")["iterations"],
            self.result("solve a.mtx --solver cg")["iterations"],
        )

    def test_the_callers_ordering(self):
        self.run_command("reorder a.mtx --method rcm --perm p.txt")
        found = self.result("solve a.mtx --solver cg --perm p.txt -o x")
        self.assertEqual(found["method"], "given")
        self.assertLess(max(abs(value - 1) for value in self.numbers("x")), 1e-8)

    def test_a_flag_that_cannot_take_effect_is_refused(self):
        for flags, words in {
            "--solver lu --guess a.mtx": "--guess is for an iterative solver",
            "--solver qr --history h.txt": "--history is for an iterative solver",
            "--solver cg --restart 5": "--restart is for gmres",
            "--solver lu --preconditioner fsai": "lu is direct",
        }.items():
            self.assert_fails("solve a.mtx " + flags, words, status=2)

    def test_a_singular_but_consistent_system_gets_a_note(self):
        self.write("s.mtx", HEADER + "2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 4\n")
        done = self.run_command("solve s.mtx --json")
        self.assertIn("singular", done.stderr)
        self.assertIn("singular", json.loads(done.stdout)["note"])
