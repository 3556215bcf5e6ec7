"""`faultbook diff` between the first report in a folder and each of the others."""

import subprocess
import sys
from pathlib import Path


def main(folder: Path) -> int:
    reports = sorted(folder.glob("*.json"))
    if len(reports) < 2:
        print(f"{folder} holds {len(reports)} of the two or more reports that a diff needs.")
        return 2
    code = 0
    for other in reports[1:]:
        print(f"{reports[0].stem} against {other.stem}", flush=True)
        done = subprocess.run([sys.executable, "-m", "faultbook", "diff", reports[0], other])
        code = max(code, abs(done.returncode))
    return code


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
