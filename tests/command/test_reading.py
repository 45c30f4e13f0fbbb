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
            ("3 3 2\n1 2 .5\n2 3 .5\n", "--header yes|--base 1", "3 3 2|1 2 0.5|2 3 0.5"),
            ("1,2,.5\n2,4,0\n", "--base 1|--shape 2,4", "2 4 2|1 2 0.5|2 4 0"),
            ("# Undirected graph\n0 1\n", "--symmetrize", "2 2 2|1 2|2 1"),
            ("2 1 0\n1 2 1\n0 0 3\n", "--from text", "3 3|2|1|0|1|2|0|0|1|3"),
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

    def test_a_time_is_no_weight_once_the_fields_are_chosen(self):
        text = "src,dst,timestamp\n0,1,1700000000\n"
        self.assertIn("--fields", self.matrix("a.csv", text)[1])
        self.assert_reads("a.csv", text, "2 2 1|1 2", "--fields 1,2")
        self.assert_reads("a.csv", text, "2 2 1|1 2 1.7e+09", "--fields 1,2,3")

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

    def test_the_library_names_no_flag_and_the_command_knows_its_fields(self):
        wording = (SOURCES.parent / "tools/spreorder/wording.c").read_text()
        spans = set()
        for source in [*SOURCES.glob("io/**/*.[ch]"), SOURCES / "solve/candidates.c"]:
            joined = re.sub(r'"\s*\n\s*"', "", source.read_text())
            for text in re.findall(r'"((?:[^"\\\n]|\\.)*)"', re.sub(r"'\"'", "", joined)):
                self.assertNotRegex(text, r"(^| )--[a-z]", source)
                spans.update(re.findall(r"`([^`]*)`", text))
        self.assertGreater(len(spans), 20)
        for span in spans - {"git lfs pull", "keep_bytes"}:
            field, _, value = span.partition(" = ")
            self.assertIn(f'"{field}"', wording)
            if value.startswith("SPR_"):
                self.assertIn(f'"{value}"', wording)
