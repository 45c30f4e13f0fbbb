"""Files as other programs write them, and the flags that settle what they leave open."""

import re
from pathlib import Path

from support import HEADER, CommandTest

SOURCES = Path(__file__).resolve().parents[2] / "src"


def harwell_boeing(formats, lines, rows=2, cols=2, entries=3, kind="RUA", sides=None):
    counts = [len(lines), 1, 1, 1] + ([len(lines) - 3] if sides else [])
    head = [
        f"{'A title':72}{'KEY':8}",
        "".join(f"{count:14}" for count in counts),
        f"{kind:14}{rows:14}{cols:14}{entries:14}{0:14}",
        "".join(f"{each:{width}}" for each, width in zip(formats, (16, 16, 20, 20), strict=False)),
    ]
    return "\n".join(head + ([f"{'F':14}{sides:14}{0:14}"] if sides else []) + lines) + "\n"


class Reading(CommandTest):
    def matrix(self, name, text, flags=""):
        """The lines after the comments, and what was said."""
        self.write(name, text)
        done = self.run_command(f"convert {name} out.mtx {flags}")
        lines = self.read("out.mtx").splitlines()
        return [line for line in lines if not line.startswith("%")], done.stderr

    def assert_reads(self, name, text, expected, flags=""):
        self.assertEqual(self.matrix(name, text, flags), (expected.split("|"), ""))

    def assert_needs(self, name, text, flags, expected):
        self.write(name, text)
        self.assert_fails(f"convert {name} out.mtx", flags)
        self.assert_reads(name, text, expected, flags)

    def test_fields_narrower_than_declared(self):
        values = " 4.5000000E+00-5.5000000E+00 6.5000000E+00"
        text = harwell_boeing(("(40I2)", "(40I2)", "(5E15.7)"), [" 1 2 4", " 1 1 2", values])
        self.assert_reads("a.hb", text, "2 2 3|1 1 4.5|1 2 -5.5|2 2 6.5")

    def test_a_skip_before_a_repeat_is_taken_once(self):
        lines = [" 1 2 4", " 1 1 2", " 444.5000-55.5000666.1250"]
        text = harwell_boeing(("(40I2)", "(40I2)", "(1X,3F8.4)"), lines)
        self.assert_reads("a.rua", text, "2 2 3|1 1 444.5|1 2 -55.5|2 2 666.125")

    def test_right_hand_sides_of_boeing_files(self):
        formats = ("(40I2)", "(40I2)", "(3F4.1)", "(3F4.1)")
        lines = [" 1 2 4", " 1 1 2", " 2.0 1.0 4.0", " 7.012.0"]
        self.write("a.rua", harwell_boeing(formats, lines, sides=1))
        self.assertEqual(self.run_command("solve a.rua --own-b -o -").stdout, "2\n3\n")
        side = f"{'A title':72}{'KEY':8}\nrhsrd {'case':8} r {2:13} {1:13} {2:13}\n(3F4.1)\n"
        self.write("b.rb", side + " 3.0 4.0\n")
        self.assertEqual(self.run_command("solve a.rua b.rb -o -").stdout, "1\n1\n")

    def test_names_need_compact(self):
        self.write("g.csv", "source,target\nx,y\ny,3\n3,4\n")
        self.assert_fails("convert g.csv out.mtx", "--compact")
        self.assert_reads("g.csv", self.read("g.csv"), "4 4 3|1 2|3 4|4 1", "--compact")

    def test_a_name_cannot_hold_a_line_break(self):
        self.write("g.csv", 'source,target\na,b\n"x\ny",z\n')
        self.assert_fails("convert g.csv out.mtx --compact", "quote is not closed")

    def test_each_note_names_flags_that_settle_it(self):
        cases = [
            ("1,2,.5\n2,4,0\n", "--base 1|--shape 2,4", "2 4 2|1 2 0.5|2 4 0"),
            ("1 2\n", "--base 1", "2 2 1|1 2"),
            ("0 1\n0 1\n", "--count-repeats", "2 2 1|1 2 2"),
        ]
        for text, flags, expected in cases:
            with self.subTest(text):
                _, said = self.matrix("a.txt", text)
                self.assertEqual(said.count("\n"), 1)
                for flag in flags.split("|"):
                    self.assertIn(flag, said)
                self.assertEqual(self.result("info a.txt")["notes"], [said[11:-1]])
                self.assertEqual(self.run_command("info a.txt --quiet").stderr, "")
                self.assert_reads("a.txt", text, expected, flags.replace("|", " "))

    def test_each_refusal_names_flags_that_read_the_file(self):
        ring = "4 4 8|1 2|1 4|2 1|2 3|3 2|3 4|4 1|4 3"
        saved = "\n".join(" ".join(f"{each:.18e}" for each in row) for row in ((4, 0), (1, 3)))
        cases = [
            (
                "3 3 2\n1 2 .5\n2 3 .5\n",
                "--header yes|--shape 3,3|--base 1",
                "3 3 2|1 2 0.5|2 3 0.5",
            ),
            ("2 5 1\n0 3 7\n", "--header yes|--shape 2,5|--base 0", "2 5 1|1 4 7"),
            ("2 5 1\n0 3 7\n", "--header no", "6 6 2|1 4 7|3 6 1"),
            ("5 2\n0 1\n2 3\n", "--header yes|--shape 5,5|--base 0", "5 5 2|1 2|3 4"),
            ("4 3 2\n1 2\n2 3\n", "--header yes|--shape 4,3|--base 1", "4 3 2|1 2|2 3"),
            (
                "# n m nnz half\n3 3 2 0 0\n 0 0 4\n 1 1 5\n",
                "--header yes|--shape 3,3|--base 0",
                "3 3 2|1 1 4|2 2 5",
            ),
            ("2 1 0\n1 2 1\n0 0 3\n", "--from text", "3 3|2|1|0|1|2|0|0|1|3"),
            ("2 1 0\n1 2 1\n0 0 3\n", "--from edges", "3 3 3|1 1 3|2 3 1|3 2 0"),
            (saved, "--from text", "2 2|4|1|0|3"),
            ("1,2,3,4\n5,6,7,8\n", "--from text", "2 4|1|5|2|6|3|7|4|8"),
            ("0.5,2,3,4\n", "--from text", "1 4|0.5|2|3|4"),
            ("3 2\n2\n1 3\n2\n", "--from metis", "3 3 4|1 2|2 1|2 3|3 2"),
            ("4 4\n2 4\n1 3\n2 4\n1 3\n", "--from metis", ring),
        ]
        for text, flags, expected in cases:
            with self.subTest(text):
                self.write("a.txt", text)
                said = self.run_command("info a.txt --quiet", status=1).stderr
                for flag in flags.split("|"):
                    self.assertIn(flag, said)
                self.assert_reads("a.txt", text, expected, flags.replace("|", " "))

    def test_no_advice_is_given_that_would_fail(self):
        self.write("stiffness.mtx", "1,1, 1,1,  2.5e+00\n3,1, 1,1, -1.0e+00\n")
        self.write("sizes.txt", "3 3 2 0 0\n0 0 4\n1 1 5\n")
        for line, flag in (("stiffness.mtx", "--"), ("sizes.txt --fields 1,2,3", "--fields")):
            self.assertNotIn(flag, self.run_command(f"info {line}", status=1).stderr)

    def test_octaves_other_text_files_are_refused(self):
        head = "# Created by Octave 9\n# name: S\n# type: sparse {}matrix\n# nnz: 1\n"
        head += "# rows: 2\n# columns: 2\n"
        second = "\n\n# name: v\n# type: matrix\n# rows: 1\n# columns: 3\n 1 2 3\n"
        for text in (head.format("complex ") + "1 2 (1,2)\n", head.format("") + "1 2 5" + second):
            self.write("a.mat", text)
            self.assert_fails("info a.mat", "save -v7")

    def test_no_named_edge_vanishes(self):
        for name, text, edges in (
            ("a.txt", "Bonn Kiel\nKiel Halle,_Saale\nUlm Halle,_Saale\n", 3),
            ("a.txt", "eve #c\nmax #zig\nmax eve # a comment\n", 3),
            ("a.txt", "eve #c\nmax #zig\n", 2),
            ("a.csv", "Two cities\nfrom,to\nNew York,Bonn\nLos Angeles,Ulm\n", 2),
        ):
            self.write(name, text)
            self.assertEqual(self.result(f"info {name} --compact")["nnz"], edges)
        for name, text in (
            ("a.csv", "source,target,weight\n#x,#y,3\neve,max,1\n"),
            ("a.csv", "source,target\n#x,#y\n#y,#z\n1,2\n"),
            ("a.txt", "#x eve\n# a comment\neve max\n"),
        ):
            self.write(name, text)
            self.assert_fails(f"info {name} --compact", "double quotes around a name")
            self.write(name, re.sub(r"(#[xyz])", r'"\1"', text))
            edges = len(re.findall(r"#\w.#?\w|eve.max|1,2", text))
            self.assertEqual(self.result(f"info {name} --compact")["nnz"], edges)

    def test_a_time_is_no_weight_unless_it_is_chosen(self):
        for head in ("src,dst,timestamp", "user,item,Time", "a,b,date", "# src dst created_at"):
            text = head + ("\n0 1 1700000000\n" if "#" in head else "\n0,1,1700000000\n")
            self.assert_reads("a.csv", text, "2 2 1|1 2")
            self.assert_reads("a.csv", text, "2 2 1|1 2 1.7e+09", "--fields 1,2,3")
            self.run_command("convert a.csv b.txt --fields 1,2,3")
            self.assert_reads("b.txt", self.read("b.txt"), "2 2 1|1 2 1.7e+09")
        self.assert_reads("a.csv", "src,dst,date\n0,1,2020-01-31\n", "2 2 1|1 2")

    def test_an_undirected_graph_is_mirrored(self):
        text = "# Undirected graph: a.txt\n0 1\n1 2\n2 1\n"
        self.assert_reads("a.txt", text, "3 3 4|1 2|2 1|2 3|3 2")
        self.assert_reads("a.txt", text, "3 3 3|1 2|2 3|3 2", "--symmetry general")
        self.run_command("convert a.txt b.txt --symmetry general")
        self.assertEqual(self.read("b.txt"), "0 1\n1 2\n2 1\n")
        self.assert_reads("a.txt", "# undirected: false\n0 1\n", "2 2 1|1 2")

    def test_integers_past_a_double_stay_exact(self):
        self.assert_reads("a.txt", "0 0 9007199254740993\n", "1 1 1|1 1 9007199254740993")
        self.write("long.txt", "1\n" * 600000 + "9007199254740993\n")
        self.assert_fails("convert long.txt a.npy", "--type i64")
        self.run_command("convert long.txt a.npy --type i64")

    def test_a_name_with_backquotes_stays_as_it_is(self):
        said = self.run_command("info", "my `type` x.mtx", status=1).stderr
        self.assertIn("my `type` x.mtx: cannot open", said)

    def test_a_flag_outranks_the_file(self):
        self.assert_reads("a.txt", "1 0 5\n", "2 2 2|1 2 5|2 1 5", "--symmetry symmetric")
        self.assert_reads("a.mtx", HEADER + "0 1 5\n", "2 2 1|1 2 5", "--from edges")
        self.assert_reads("out.k", "% sym unweighted\n1 2\n", "2 2 1|1 2", "--symmetry general")
        self.assert_reads("out.k", "% asym unweighted\n0 1\n", "2 2 1|1 2", "--base 0")
        self.run_command("convert a.txt a.npz")
        done = self.run_command("convert a.npz - --symmetry skew-symmetric")
        self.assertIn("1 2 -5\n2 1 5\n", done.stdout)

    def test_numbers_as_other_programs_spell_them(self):
        banner = "%%MatrixMarket matrix coordinate {} general\n".format
        self.assert_reads("a.mtx", banner("float") + "1 1 1\n1 1 2.5\n", "1 1 1|1 1 2.5")
        self.assert_reads("a.mtx", banner("integer") + "1 1 1\n1 1 2e+03\n", "1 1 1|1 1 2000")
        self.assert_reads("a.mtx", HEADER + "1e+05 1 1\n1e+05 1.0 3\n", "100000 1 1|100000 1 3")
        self.assert_reads("a.mtx", banner("complex") + "1 1 1\n1 1 1+2i\n", "1 1 1|1 1 1 2")
        self.assert_reads("a.txt", "0 0 1+2i\n", "1 1 1|1 1 1 2")
        self.assert_reads("a.txt", "0 0 {'weight': np.float64(2.5)}\n", "1 1 1|1 1 2.5")

    def test_a_broken_banner_is_read_when_a_flag_says_so(self):
        banner = "%%MatrixMarket matrix coordinate {} general\n1 1 1\n".format
        self.assert_needs("a.mtx", banner("integer") + "1 1 2.5\n", "--type f64", "1 1 1|1 1 2.5")
        self.assert_needs("a.mtx", banner("pattern") + "1 1 2.5\n", "--type f64", "1 1 1|1 1 2.5")
        self.assert_needs("a.mtx", banner("real") + "1 1 2,5\n", "--decimal comma", "1 1 1|1 1 2.5")
        self.assert_needs("a.mtx", banner("real") + "0 0 2.5\n", "--base 0", "1 1 1|1 1 2.5")
        self.write("a.mtx", banner("integer") + "1 1 2.5\n")
        self.assertEqual(self.result("spmv a.mtx --type f32")["norm_y"], 2.5)

    def test_repeats_that_sum_past_the_type(self):
        self.write("a.mtx", HEADER + "1 1 2\n1 1 1.5e308\n1 1 1.5e308\n")
        self.assert_fails("info a.mtx", "sum past")
        self.write("a.mtx", HEADER + "1 1 2\n1 1 3e38\n1 1 3e38\n")
        self.assertIn("fit f32", self.run_command("info a.mtx --type f32", status=1).stderr)

    def test_the_command_has_a_flag_for_each_option_that_advice_names(self):
        wording = (SOURCES.parent / "tools/spreorder/wording.c").read_text()
        named = set()
        for source in [*SOURCES.glob("io/**/*.[ch]"), *SOURCES.glob("solve/**/*.c")]:
            named.update(re.findall(r'SPRI_(?:SET|OPTION)\(\s*"(\w+)"', source.read_text()))
        self.assertGreater(len(named), 15)
        self.assertEqual([option for option in named if f'"{option}"' not in wording], [])
