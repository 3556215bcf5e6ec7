"""What the tests of import, export, split and grade share."""

import json
import subprocess
import sys

import jsonschema

from support import REPOSITORY


def conforming(name, data):
    schema = json.loads((REPOSITORY / "schemas" / f"{name}.schema.json").read_text("utf-8"))
    jsonschema.validate(data, schema)
    return data


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def run_program(path, *flags):
    done = subprocess.run([sys.executable, *flags, path], capture_output=True, encoding="utf-8")
    return done.stdout, done.returncode


def write_robot(project):
    """A live package with a probe, whose model a subprocess reads unseen by the engine."""
    project.write("src/arm/__init__.py", "")
    project.write("src/arm/units.py", "MM = 1000\n")
    project.write("src/arm/model.xml", '<arm>\r\n  <link length="0.375"/>\r\n</arm>\r\n')
    project.write("src/arm/unrelated.xml", "<other/>\n")
    project.write("notes.txt", "private\n")
    project.write(
        "src/arm/reach.py",
        """
        import subprocess, sys
        from pathlib import Path

        from arm.units import MM

        def reach(count):
            model = Path(__file__).with_name("model.xml")
            code = f"print(open({str(model)!r}).read())"
            text = subprocess.check_output([sys.executable, "-S", "-c", code], text=True)
            return float(text.split('"')[1]) * count * MM  # the mended line
        """,
    )
    project.write(
        "probe.py", "from arm import reach\n\ndef twice(n):\n    return reach.reach(2 * n)\n"
    )
    project.write("cases/_reach.yaml", {"statement": "Reach in mm.", "entry": "reach"})
    live = {"repair": {"file": "src/arm/reach.py"}, "checks": {"two": {"args": [2], "expect": 750}}}
    edit = {"edits": [{"old": "* count * MM", "new": "* MM"}]}
    project.case(id="LIVE", contract="cases/_reach.yaml", failure=edit, **live)
    project.case(
        id="XML",
        contract="cases/_reach.yaml",
        failure={"edits": [{"file": "src/arm/model.xml", "old": "0.375", "new": "375"}]},
        **live,
    )
    project.case(
        id="PROBE",
        contract={"statement": "Twice the reach.", "entry": "probe:twice"},
        failure=edit,
        **live | {"checks": {"one": {"args": [1], "expect": 750}}},
    )
