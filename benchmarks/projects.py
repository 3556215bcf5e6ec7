"""The mid-sized public projects on which Faultbook is judged. `libraries.prepare` sets one up.

Most benchmarks take each as it comes, with no argument. `source` is the share of its modules on
which tools are raced, where the whole would take mutmut too long: of the package's own modules in
alphabetical order, every fourth, if it has under 1,000 lines.
"""

from libraries import Library


def _modules(package, names):
    return tuple(f"{package}/{name}.py" for name in names.split())


_TABLE = [
    Library(
        name="marshmallow",
        owner="marshmallow-code",
        commit="341b927f219205704728c05cd61f04d7e9727523",
        source=_modules("src/marshmallow", "decorators orderedset validate"),
        tests=("tests",),
        needs=("simplejson", "tzdata"),
        # mutmut runs the suite twice in one process, which these do not pass.
        peer_options=(
            "--deselect=tests/test_registry.py",
            "--deselect=tests/test_schema.py::test_class_registry_returns_schema_type",
        ),
    ),
    Library(
        name="jinja",
        owner="pallets",
        commit="5ef70112a1ff19c05324ff889dd30405b1002044",
        source=_modules("src/jinja2", "bccache defaults meta utils"),
        tests=("tests",),
        needs=("trio",),
    ),
    Library(
        name="attrs",
        owner="python-attrs",
        commit="c1dc5dcba16ed827aa6dcad896b41a3afedb4e32",
        source=_modules("src/attr", "_config _version_info setters"),
        tests=("tests",),
        needs=("cloudpickle", "hypothesis", "pympler", "pytest-xdist"),
    ),
    Library(
        name="starlette",
        owner="encode",
        commit="cb8f84f5284dc301ca7a31eb732b9e140769dd48",
        source=_modules("starlette", "applications config exceptions routing templating"),
        tests=("tests",),
        needs=(
            *("anyio<4.12", "httpx<0.29", "itsdangerous", "jinja2", "python-multipart"),
            *("pyyaml", "trio"),
        ),
        # It takes a folder's permissions away, which does not stop root.
        deselected=("tests/test_staticfiles.py::test_staticfiles_with_invalid_dir_permissions",),
    ),
    Library(
        name="django-filter",
        owner="carltongibson",
        commit="ec717ea11378a4dc003cbe2f77b5211d8815a0b6",
        source=_modules("django_filters", "constants filterset"),
        tests=("tests",),
        needs=("djangorestframework", "pytest-django", "pytz"),
        django_settings="tests.settings",
    ),
]
PROJECTS = {project.name: project for project in _TABLE}

_UNSEEN = [
    Library(
        name="parse",
        owner="r1chardj0n3s",
        commit="738447715c76f8ebc460b33320307faccafbc599",
        source=(),
        tests=(),
        needs=("pytest-cov",),
    ),
    Library(
        name="django-cors-headers",
        owner="adamchainz",
        commit="d6a75e42e24b367c07d16df25359c6e14552a93f",
        source=(),
        tests=(),
        needs=("pytest-django", "pytest-randomly"),
    ),
    Library(
        name="sqlparse",
        owner="andialbrecht",
        commit="60cdc649726bf1bc4f1b336050560b336da715ec",
        source=(),
        tests=(),
        needs=(),
    ),
    Library(
        name="itsdangerous",
        owner="pallets",
        commit="672971d66a2ef9f85151e53283113f33d642dabd",
        source=(),
        tests=(),
        needs=("freezegun",),
    ),
]
UNSEEN = {project.name: project for project in _UNSEEN}
"""Nothing was tuned on these."""
