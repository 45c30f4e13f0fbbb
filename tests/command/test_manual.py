import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def flush_left(text):
    return re.sub(r"(?m)^ +", "", text)


class Manual(unittest.TestCase):
    def test_tutorials_and_recipes_quote_their_programs(self):
        sources = [*ROOT.glob("tutorials/*.[cf]*"), *ROOT.glob("python/examples/*.py")]
        programs = flush_left("".join(file.read_text() for file in sources))
        for page in [*ROOT.glob("docs/tutorials/*.md"), ROOT / "docs/recipes.md"]:
            languages = "fortran" if page.stem == "fortran" else "c|cpp|python"
            snippets = re.findall(rf"```(?:{languages})\n(.*?)```", page.read_text(), re.DOTALL)
            self.assertTrue(snippets, f"{page.name} shows no code")
            for snippet in snippets:
                self.assertTrue(flush_left(snippet) in programs, f"{page.name}: {snippet}")
