"""Faultbook proves that a test suite catches the bugs it claims to.

The names here are the public API; every submodule is private. PYTEST_DONT_REWRITE
"""

__version__ = "0.3.0"
__all__ = [
    "BaselineError",
    "Case",
    "FaultbookError",
    "HarnessError",
    "InputError",
    "__version__",
    "check",
    "grade",
    "load",
    "mutate",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from faultbook.api import (
        BaselineError,
        Case,
        FaultbookError,
        HarnessError,
        InputError,
        check,
        grade,
        load,
        mutate,
    )
else:

    def __getattr__(name):
        # On demand, since `--version`, every worker and every pytest run import this package.
        if name not in __all__:
            raise AttributeError(f"module 'faultbook' has no attribute {name!r}")
        from faultbook import api

        return getattr(api, name)
