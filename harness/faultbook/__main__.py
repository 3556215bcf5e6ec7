"""The `faultbook` command."""

import gc
import sys

from faultbook import __version__


def main() -> None:
    if sys.argv[1:] == ["--version"]:  # answered before anything heavy is imported
        print(f"faultbook {__version__}")
        return
    # Syntax trees are many small objects and no cycles, and each collection would visit them all.
    gc.set_threshold(20_000)
    try:
        from faultbook.cli.main import run
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
