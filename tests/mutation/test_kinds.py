"""Each mutant's kind and priority."""

import textwrap

import pytest

from faultbook.mutation.kinds import changes
from faultbook.mutation.operators.generation import generate


def function(body):
    return "def f(x, y):\n" + textwrap.indent(body, "    ") + "\n"


def mutant(source, old, new):
    """The one that changes `old`, which the source has once, to `new`."""
    assert source.count(old) == 1
    (found,) = [
        candidate
        for candidate in generate(source)
        if candidate.apply(source) == source.replace(old, new)
    ]
    return found


IN_A_FUNCTION = [
    ("message", "raise ValueError('no')", "'no'", "'XXnoXX'"),
    ("message", "raise KeyError(y[0])", "0", "1"),
    ("message", "raise Refused(f'é {x + 1}', 404)", "+", "-"),
    ("logic", "raise Refused('no', 404)", "404", "405"),
    ("logic", "raise Refused('no', 404)", "'no', ", ""),
    ("logic", "raise Refused(x, code='taken')", "taken", "TAKEN"),
    ("logic", "raise SystemExit(2)", "2", "3"),
    ("logic", "raise ValueError('no')", "raise ValueError('no')", "pass"),
    ("logic", "if x < 0:\n    raise ValueError('no')", "<", "<="),
    ("message", "raise Refused from g(x)", "g(x)", "g(None)"),
    ("message", "n = len(x) + 1\ntext = 'é %d' % n\nraise ValueError(text)", "+", "-"),
    ("logic", "n = len(x) + 1\nif y:\n    raise ValueError(n)\nreturn n", "+", "-"),
    ("message", "t = ['a']\nif y > 1:\n    t.append('b')\nraise E(' '.join(t))", ">", ">="),
    ("logic", "t = x.items\nt.append('b')\nraise E(' '.join(t))", "'b'", "'B'"),
    ("message", "warnings.warn('old', FutureWarning, stacklevel=2)", "2", "3"),
    ("logic", "warnings.warn('old', FutureWarning)", "FutureWarning", "None"),
    ("message", "x.add_argument('-n', default=1, help='count')", "count", "COUNT"),
    ("logic", "x.add_argument('-n', default=1, help='count')", "1", "2"),
    ("logic", "save(title='count')", "count", "COUNT"),
    ("message", "assert x > 1, 'small'", "small", "SMALL"),
    ("message", "print(x + 1, file=sys.stderr)", "+", "-"),
    ("logic", "print(x + 1)", "+", "-"),
    ("logic", "print(x, file=sys.stderr)", "print(x, file=sys.stderr)", "pass"),
    ("display", "return namedtuple('P', ['a'])", "'P'", "'p'"),
    ("logic", "return namedtuple('P', ['a'])", "'a'", "'A'"),
    ("message", "if not x:\n    return partial(f, y=y)\nwarn(y)", "y=y", "y=None"),
    ("logging", "logger.info('%s', x + 1)", "+", "-"),
    ("logging", "if x > 1:\n    y._log.debug('big')", ">", ">="),
    ("logic", "if x > 1:\n    log.debug('big')\n    y.stop()", ">", ">="),
    ("logic", "if save(x + 1):\n    log.debug('saved')", "+", "-"),
    ("logic", "count = save(x + 1)\nlog.debug('%d', count)", "+", "-"),
    ("logic", "return math.log(x + 1)", "+", "-"),
    ("logic", "n = x + 1\nlog.debug(n)\nreturn lambda n=n: n", "+", "-"),
    ("logic", "n = x + 1\nlog.debug(n)\nreturn lambda: n", "+", "-"),
    ("logic", "global n\nn = x + 1\nlog.debug(n)", "+", "-"),
    ("typing", "return t.cast('A', x + 1)", "'A'", "None"),
    ("logic", "return t.cast('A', x + 1)", "+", "-"),
    ("typing", "raise NotImplementedError", "raise NotImplementedError", "pass"),
    ("platform", "if sys.version_info >= (3, 9):\n    return x + 1", "9", "10"),
    ("logic", "if sys.version_info >= (3, 9):\n    return x + 1", "+", "-"),
    ("performance", "return lru_cache(maxsize=64)(x)", "64", "65"),
    ("logic", "return Queue(maxsize=64)", "64", "65"),
    ("redundant", "return x.get(y, None)", ", None", ", "),
    ("logic", "return x.get(y, 0)", ", 0", ", "),
    ("redundant", "return range(0, x)", "0, ", ""),
    ("logic", "return range(0, x, 2)", "0, ", ""),
    ("redundant", "return zip(x, y, strict=False)", ", strict=False", ", "),
    ("logic", "return json.loads(x, strict=False)", ", strict=False", ", "),
    ("redundant", "return x.encode('utf-8')", "utf", "UTF"),
    ("logic", "return x == 'utf-8'", "utf", "UTF"),
    ("redundant", "seen = False\nif x:\n    seen = g()\nreturn not seen", "False", "None"),
    ("logic", "seen = False\nif x:\n    seen = g()\nreturn seen", "False", "None"),
]
IN_A_MODULE = [
    ("display", "class A:\n  def __repr__(s):\n    return 'a'\n", "'a'", "'A'"),
    ("logic", "class A:\n  def __str__(s):\n    return 'a'\n", "'a'", "'A'"),
    ("message", "class A(OSError):\n  def __str__(s):\n    return 'a'\n", "'a'", "'A'"),
    ("typing", "@overload\ndef f(x=1): ...\n", "1", "2"),
    ("typing", "class A(Protocol):\n  def f(s, x=1): ...\n", "1", "2"),
    ("logic", "class A(Protocol):\n  def f(s, x=1): return x\n", "1", "2"),
    ("typing", "T = Union[int, str]\n", "Union[int, str]", "None"),
    ("logic", "T = int | str\nok = isinstance(1, T)\n", "int | str", "None"),
    ("logic", "LIMIT = 5\nlog.info(LIMIT)\n", "5", "6"),
    ("message", "def _say(n):\n  warn('a', stacklevel=n)\n_say(3)\n", "3", "4"),
    ("redundant", "def g(a, b=2): return a + b\ng(1, b=2)\n", "1, b=2", "1, "),
    ("logic", "def g(a, b=2): return a + b\ng(1, b=3)\n", ", b=3", ", "),
]


@pytest.mark.parametrize(
    ("kind", "source", "old", "new"),
    [(kind, function(body), old, new) for kind, body, old, new in IN_A_FUNCTION] + IN_A_MODULE,
)
def test_kind(kind, source, old, new):
    found = mutant(source, old, new)
    assert found.kind == kind
    assert (found.priority > 0) == (kind == "logic")


def test_likelier_holes_rank_higher():
    source = function("if x < y:\n    raise Small\nx.tag = 'a'\nx.last = None")
    order = [("raise Small", "pass"), ("<", "<="), ("'a'", "'A'"), ("None", '""')]
    priorities = [mutant(source, *change).priority for change in order]
    assert priorities == sorted(set(priorities), reverse=True)
    assert mutant(source.replace("def f", "def _f"), "<", "<=").priority < priorities[1]


def test_a_long_chain_of_variables_is_followed_only_so_far():
    chain = "".join(f"v{n + 1} = v{n}\n" for n in range(400))
    found = generate(function(f"v0 = x\n{chain}raise ValueError(v400)"), operators="mutmut")
    assert (found[0].kind, found[-2].kind) == ("logic", "message")


def test_a_table_is_parsed_a_row_at_a_time(monkeypatch):
    read = []

    def counted(text, like, plain=changes._parsed):
        read.append(len(text))
        return plain(text, like)

    monkeypatch.setattr(changes, "_parsed", counted)
    source = "T = [" + ", ".join(f"('é{n}', -{n})" for n in range(300)) + "]\n"
    generate(source)
    assert 0 < sum(read) < 10 * len(source)
