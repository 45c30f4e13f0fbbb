import base64
import csv
import json
import os
import shlex
import struct
import zlib
from html.parser import HTMLParser

from support import HEADER, CommandTest

TRIANGLE_AND_TAIL = HEADER + "4 4 6\n1 1 9\n1 2 1\n2 1 1\n2 3 2\n3 1 3\n1 4 4\n"


def pixels(png):
    """The rows of an unfiltered 8-bit palette PNG."""
    width, height = struct.unpack(">II", png[16:24])
    data, at = b"", 8
    while at < len(png):
        (length,) = struct.unpack(">I", png[at : at + 4])
        if png[at + 4 : at + 8] == b"IDAT":
            data += png[at + 8 : at + 8 + length]
        at += length + 12
    raw = zlib.decompress(data)
    assert all(raw[row * (width + 1)] == 0 for row in range(height))
    return [raw[row * (width + 1) + 1 : (row + 1) * (width + 1)] for row in range(height)]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class Analysis(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtx", TRIANGLE_AND_TAIL)

    def test_info_features(self):
        found = self.result("info a.mtx --fill --triangles --blocks 2 --heatmap 2 --jaccard j.mtx")
        expected = dict(pattern_symmetry=0.4, value_symmetry=0.4, missing_diagonal=3, empty_rows=1, empty_cols=0,
                        structure=[], fill=10, triangles=1, off_block_nnz=3, heatmap=[[3, 2], [1, 0]])  # fmt: skip
        self.assertEqual({key: found[key] for key in expected}, expected)
        self.assertEqual(found["row_degrees"]["distribution"], {"0": 1, "1": 1, "2-3": 2})
        self.assertIn("1 2 0.25\n", self.read("j.mtx"))
        self.assertEqual(self.result("info a.mtx --method amd --fill")["fill"], 8)

    def test_auto_is_the_default_and_says_why(self):
        self.run_command("generate star5 --size 500 --scramble -o grid.mtx")
        found = self.result("spmv grid.mtx --device cpu")  # a GPU has other candidates
        self.assertEqual(found["method"], "rcm")
        self.assertIn("miss the cache", found["reason"])
        few = self.result("reorder grid.mtx --method auto --calls 2 --device cpu")
        self.assertEqual(few["method"], "none")

    def test_spy_shows_before_and_after(self):
        self.write("b.mtx", HEADER + "3 3 2\n1 3 1\n3 3 1\n")
        self.run_command("spy b.mtx --method degree --size 3 -o b.png")
        rows = pixels((self.folder / "b.png").read_bytes())
        inked = [(y - 1, x - 1) for y, row in enumerate(rows) for x, shade in enumerate(row) if shade > 1]
        self.assertEqual(inked, [(0, 2), (0, 22), (1, 22), (2, 2)])
        text = self.run_command("spy b.mtx", env=os.environ | {"LC_ALL": "C"}).stdout
        self.assertEqual(text.splitlines()[:3], ["|    ##|", "|      |", "|    ##|"])
        self.assert_fails("spy b.mtx -o b.mtx", "end the name in .png", status=2)

    def test_partition(self):
        self.write("g.graph", "4 4 001\n2 9 4 1\n1 9 3 1\n2 1 4 9\n3 9 1 1\n")
        found = self.result("partition g.graph --parts 2 --recursive -o parts --perm p")
        self.assertEqual((found["edge_cut"], found["imbalance"]), (2, 1))
        self.assertIn(self.read("parts").split(), (list("0011"), list("1100")))
        self.run_command("permute g.graph --perm p -o h.graph")
        self.assertEqual(self.run_command("partition a.mtx --parts 1 -o -").stdout, "0\n" * 4)
        self.assert_fails("partition a.mtx --parts 5", "4 vertices into 5 parts", status=2)
        self.assertEqual(self.result("partition g.graph --parts 2 --effort high")["edge_cut"], 2)
        self.assertEqual(self.result("partition g.graph --most-rows 1")["parts"], 4)
        self.assert_fails("partition g.graph --parts 2 --partitioner kway --tries 2", "--tries goes with", status=2)
        self.assert_fails("partition g.graph --parts 2 --recursive --effort high", "--partitioner kway does", status=2)

    def test_partition_of_a_rectangular_matrix(self):
        self.write("r.mtx", "%%MatrixMarket matrix coordinate pattern general\n4 3 6\n1 1\n3 1\n2 2\n4 2\n1 3\n4 3\n")
        self.assertEqual(self.result("partition r.mtx --parts 2 -o parts --perm p")["volume"], 1)
        self.assertIn(self.read("parts").split(), (list("0101"), list("1010")))
        self.run_command("permute r.mtx --perm p -o s.mtx")
        self.assert_fails("partition r.mtx --parts 2 --partitioner metis", "square")

    def test_compare_ends_with_a_command_that_runs(self):
        self.write("my edges.txt", "1 2\n2 3\n3 9\n")
        found = self.result("compare --base 1 --methods rcm,metis --parts 50", "my edges.txt")
        self.assertEqual([row["method"] for row in found["results"]][2], "metis")
        self.assertTrue(found["results"][2]["error"])
        rcm = next(row for row in found["results"] if row["method"] == "rcm")
        self.assertEqual((rcm["bandwidth"], rcm["profile"] <= 3, rcm["fill"]), (1, True, 12))
        self.assertLessEqual({"reorder", "permute", "plan", "spmv"}, set(rcm["seconds"]))
        command = shlex.split(found["files"][0]["command"])
        self.assertIn("--base", command)
        self.run_command("", *command[1:])

    def test_compare_goes_on_past_a_bad_file(self):
        done = self.run_command("compare missing.mtx a.mtx --methods rcm --json", status=1)
        files = json.loads(done.stdout)["files"]
        self.assertIn("cannot open", files[0]["error"])
        self.assertEqual(files[1]["nnz"], 6)

    def test_names_and_comments_stay_text(self):
        name = '=1+1,"<script>&lt;.mtx'
        self.write(name, TRIANGLE_AND_TAIL.replace("\n", "\n%</pre><iframe src=x>\n", 1))
        self.run_command("compare --methods rcm --html r.html --csv r.csv", name)
        page = Page(self.read("r.html"))
        self.assertFalse(page.tags & {"script", "iframe", "link"})
        self.assertIn(name, page.text)
        self.assertIn("</pre><iframe src=x>", page.text)
        self.assertEqual(len(page.sources), 2)
        for source in page.sources:
            self.assertEqual(len(pixels(base64.b64decode(source.removeprefix("data:image/png;base64,"), validate=True))), 242)
        rows = list(csv.DictReader(self.read("r.csv").splitlines()))
        self.assertEqual([(row["file"], row["error"]) for row in rows], [("'" + name, "")] * 2)
