"""A small project with a well-tested file and a badly tested one, and reading its site."""

import json
import re
from html import unescape

from history_support import Depot
from mutation_support import NO_PLUGINS
from support import Project

CART = "def total(price, count):\n    return price * count\n"
TAX = "def tax(amount):\n    return amount // 5 + 1\n"


class Shop(Depot):
    def __init__(self, root):
        Project.__init__(self, root)
        self.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]\n')
        self.write("src/cart.py", CART)
        self.write("src/tax.py", TAX)
        self.write(
            "tests/test_cart.py", "import cart\ndef test_it(): assert cart.total(2, 3) == 6\n"
        )
        self.write("tests/test_tax.py", "import tax\ndef test_it(): assert tax.tax(0)\n")
        self.git("init", "-q", "-b", "main")
        self.commit("Start")

    def mutate(self, *arguments):
        """The report, and what the terminal showed."""
        result = self.run("mutate", "-j1", "--json", "-", *arguments, env=NO_PLUGINS, code=0)
        return json.loads(result.stdout), result.stderr

    def site(self, *arguments, page="mutation/index.html", code=0):
        self.run("report", "--out", "site", "-j1", *arguments, env=NO_PLUGINS, code=code)
        return self.page(page)

    def page(self, name):
        return (self.root / "site" / name).read_text(encoding="utf-8")


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def headline(html):
    """The first figure of a mutation page, which is a score only if that is whole and current."""
    found = re.search(r'(?s)<dl class="figures">.*?<dd>(.*?)</dd>', html)
    return found and found[1]


def commands_on(html):
    return [unescape(found) for found in re.findall(r'<code class="command">(.*?)</code>', html)]
