"""macOS's `sandbox-exec`, which takes its rules as a profile. A later rule beats an earlier one."""

import json

from faultbook.execution.sandbox.policy import Policy

_DEVICES = '(regex #"^/dev/(null|zero|u?random|dtracehelper|ptmx|ttys[0-9]+|fd/[0-9]+)$")'
_SYSTEM = ("/System", "/Library/Frameworks", "/private/var/db", "/usr/share", "/dev")


def _below(paths: list[str]) -> str:
    return " ".join(f"(subpath {json.dumps(path, ensure_ascii=False)})" for path in paths)


def command(policy: Policy) -> list[str]:
    """To put before a worker's."""
    writable = _below(policy["writable"])
    rules = [
        "(version 1) (allow default)",
        f"(deny file-write*) (allow file-write* {writable} {_DEVICES})",
        "(deny signal) (allow signal (target same-sandbox))",
    ]
    if policy["readable"] is not None:
        readable = _below([*policy["readable"], *_SYSTEM])
        rules += [
            f'(deny file-read-data) (allow file-read-data (literal "/") {readable} {writable})'
        ]
    if not policy["network"]:
        rules += [
            f"(deny network-outbound) (allow network-outbound {writable})",
            '(allow network-outbound (remote ip "localhost:*"))',
            *(f'(deny network-outbound (remote ip "localhost:{n}"))' for n in policy["services"]),
        ]
    return ["/usr/bin/sandbox-exec", "-p", "\n".join(rules)]
