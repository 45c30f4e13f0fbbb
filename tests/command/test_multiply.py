from support import HEADER, CommandTest


class Multiply(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtx", HEADER + "2 3 3\n1 1 2\n1 3 1\n2 2 5\n")
        self.write("b.mtx", HEADER + "3 2 3\n1 2 1\n3 2 -2\n2 1 0.5\n")

    def test_an_entry_that_cancels_stays(self):
        found = self.result("multiply a.mtx b.mtx --repeat 2 -o c.mtx")
        self.assertEqual((found["rows"], found["cols"], found["type"]), (2, 2, "f64"))
        self.assertEqual(self.read("c.mtx"), HEADER + "2 2 2\n1 2 0\n2 1 2.5\n")

    def test_operands_that_do_not_fit_are_named(self):
        self.assert_fails("multiply a.mtx a.mtx -o c.mtx", "3 columns, but B has 2 rows")
        self.assert_fails("multiply a.mtx b.mtx --compact", "--compact", status=2)
        self.assertFalse((self.folder / "c.mtx").exists())

    def test_a_result_past_the_limit_is_refused_with_its_size(self):
        ones = range(1, 3001)
        self.write("u.mtx", HEADER + "3000 1 3000\n" + "".join(f"{i} 1 1\n" for i in ones))
        self.write("v.mtx", HEADER + "1 3000 3000\n" + "".join(f"1 {i} 1\n" for i in ones))
        self.assert_fails("multiply u.mtx v.mtx --device cpu --memory 50", "9000000 entries")
