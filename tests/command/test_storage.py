from support import HEADER, CommandTest


class Storage(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtx", HEADER + "2 2 2\n1 1 16777217\n2 2 3\n")
        self.write("x.txt", "1\n16777217\n")

    def test_a_product_rounds_only_the_values_and_says_so(self):
        done = self.run_command("spmv a.mtx --x x.txt --storage f32 -o -")
        self.assertEqual(done.stdout.split(), ["16777216", "50331651"])
        self.assertIn("rounds A's values", done.stderr)
        found = self.result("spmv a.mtx --storage f32")
        self.assertEqual((found["type"], found["storage"]), ("f64", "f32"))

    def test_nothing_is_rounded_unasked(self):
        done = self.run_command("spmv a.mtx --x x.txt -o -")
        self.assertEqual(done.stdout.split(), ["16777217", "50331651"])
        self.assertNotIn("rounds", done.stderr)

    def test_a_solve_meets_its_tolerance_for_the_matrix_as_given(self):
        self.write("b.txt", "16777217\n3\n")
        done = self.run_command("solve a.mtx b.txt --solver cg --storage f32 -o -")
        self.assertAlmostEqual(float(done.stdout.split()[0]), 1, delta=1e-10)
        self.assertIn("rounds A's values", done.stderr)

    def test_a_direct_solver_does_not_take_it(self):
        self.assert_fails("solve a.mtx --solver lu --storage f32", "lu is direct", status=2)
