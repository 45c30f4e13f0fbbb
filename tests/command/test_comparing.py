"""compare, info and spy for someone with several matrices."""

import base64
import hashlib
import json
import random
import re
from xml.etree import ElementTree

from support import HEADER, CommandTest
from test_analysis import Page, pixels


class Comparing(CommandTest):
    def setUp(self):
        super().setUp()
        self.run_command("generate star5 --size 40 --scramble -o grid.mtx")

    def test_ranking_by_each_figure(self):
        for figure, best in (("bandwidth", "rcm"), ("profile", "rcm"), ("fill", "amd")):
            found = self.result(f"compare grid.mtx --methods amd,rcm,degree --rank-by {figure}")
            values = [row[figure] for row in found["results"]]
            self.assertEqual(values, sorted(values))
            self.assertEqual(found["files"][0]["recommended"], best)
            self.assertIn(f"least {figure}, use {best}: {values[0]:,}", found["files"][0]["advice"])
            self.assertGreater(found["results"][0]["seconds"]["spmv_original_order"], 0)

    def test_an_unsymmetric_matrix_is_judged_by_its_columns(self):
        self.run_command("reorder grid.mtx --method random --side rows -o rows.mtx")
        found = self.result("compare rows.mtx --methods amd,colamd,rcm")
        fills = {row["method"]: row["column_fill"] for row in found["results"]}
        self.assertEqual(min(fills, key=fills.get), "colamd")
        self.assertIn("LU or QR, colamd fills least", found["files"][0]["advice"])
        found = self.result("compare rows.mtx --methods amd,colamd,rcm --rank-by fill")
        self.assertEqual(found["files"][0]["recommended"], "colamd")

    def test_column_fill_is_that_of_the_normal_equations(self):
        generator = random.Random(5)
        rows = [generator.sample(range(25), generator.randrange(4)) for _ in range(30)]
        entries = [f"{i + 1} {j + 1} 1\n" for i, row in enumerate(rows) for j in row]
        self.write("a.mtx", HEADER + f"30 25 {len(entries)}\n" + "".join(entries))
        pairs = [f"{j + 1} {k + 1} 1\n" for row in rows for j in row for k in row]
        self.write("ata.mtx", HEADER + f"25 25 {len(pairs)}\n" + "".join(pairs))
        found = self.result("reorder a.mtx --method colamd")
        self.assertEqual(found["before"]["column_fill"], self.result("info ata.mtx --fill")["fill"])

    def test_what_is_never_repaid_is_never_recommended(self):
        self.run_command("generate star5 --size 6 -o small.mtx")
        found = self.result("compare --repeat 1 --methods rcm,gray,degree" + " small.mtx" * 60)
        for at, file in enumerate(found["files"]):
            trials = {row["method"]: row for row in found["results"][4 * at : 4 * at + 4]}
            self.assertIsNotNone(trials[file["recommended"]]["payback_calls"])
            self.assertNotRegex(file["advice"], "inf|never")

    def test_reorder_reports_what_its_method_aims_at(self):
        for method, key in (("amd", "fill"), ("colamd", "column_fill"), ("metis", "off_block_nnz")):
            parts = "--parts 4" if method == "metis" else ""
            found = self.result(f"reorder grid.mtx --method {method} {parts}")
            self.assertLess(found["after"][key], found["before"][key] / 2)
        self.assertNotIn("fill", self.result("reorder grid.mtx --method rcm")["after"])

    def test_the_page_opens_with_a_summary(self):
        name = '"><script>x.mtx'
        self.write(name, HEADER + "1 1 1\n1 1 1\n")
        line = "compare --methods rcm --device cpu --html r.html grid.mtx missing.mtx"
        self.run_command(line, name, status=1)
        text = self.read("r.html")
        links = [source[1:] for source in Page(text).sources if source.startswith("#")]
        self.assertEqual(links, re.findall(r'<h2 id="([^"]*)"', text))
        self.assertEqual(len(links), 3)
        self.assertLess(text.index('id="summary"'), text.index("<h2"))
        (script,) = re.findall(r"<script>(.*?)</script>", text, re.DOTALL)
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        self.assertIn(f"script-src 'sha256-{digest}'", text)
        self.assertIn('<td class="best">40</td>', text)
        for words in ("1,600 × 1,600", "Before", "After rcm", name):
            self.assertIn(words, Page(text).text)
        for empty in ("cuSPARSE", "column fill"):
            self.assertNotIn(f">{empty}</th>", text)

    def test_pictures_have_captions(self):
        self.run_command("spy grid.mtx --method rcm --size 400 -o a.png")
        self.run_command("spy grid.mtx --method rcm --size 400 -o a.svg")
        title, size, image = ElementTree.parse(self.folder / "a.svg").getroot()
        self.assertEqual(title.text, "Before and after rcm")
        self.assertEqual(size.text, "1600 x 1600, 7840 entries")
        embedded = base64.b64decode(image.get("href").partition(",")[2])
        self.assertEqual(pixels(embedded), pixels((self.folder / "a.png").read_bytes()))
        self.assertRegex(self.run_command("spy grid.mtx --method rcm").stdout, "before +after: rcm")

    def test_info_takes_several_files(self):
        done = self.run_command("info grid.mtx missing.mtx grid.mtx --json", status=1)
        files = json.loads(done.stdout)["files"]
        self.assertEqual([file.get("rows") for file in files], [1600, None, 1600])
        self.assertIn("cannot open", files[1]["error"])
        self.assertEqual(self.run_command("info grid.mtx grid.mtx").stdout.count("\nnnz "), 2)
        self.assert_fails("info grid.mtx grid.mtx --jaccard j.mtx", "one matrix", status=2)
