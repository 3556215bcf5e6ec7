"""Which modules may share a process."""

import pytest

from faultbook.execution.purity import is_pure


@pytest.mark.parametrize(
    "source",
    [
        "import os",
        "from . import sibling",
        "import math\nmath.pi = 3",
        "import math\nalias = math",
        "import numpy as np\nnp.seterr(all='raise')",
        "import numpy as np\nx = np.random.rand()",
        "from fractions import Fraction\nFraction.cache = {}",
        "from fractions import Fraction\nsetattr(Fraction, 'x', 1)",
        "from typing import sys",
        "def f(): return f.__globals__",
        "def f(): return __builtins__",
        "def f(g): return g.gi_frame",
        "def f(): return open('x')",
        "class A:\n def __del__(self): pass",
        "def f():\n try: yield\n finally: pass",
    ],
)
def test_a_module_that_can_reach_outside_itself_is_not_pure(source):
    assert not is_pure(source)


def test_a_module_with_only_state_of_its_own_is_pure():
    assert is_pure(
        "import math\nfrom functools import cache\nN = 0\n"
        "class A:\n def f(self):\n  global N\n  N += 1\n  self.x = math.sqrt(N)\n"
        "if __name__ == '__main__':\n open('x')\n"
    )
