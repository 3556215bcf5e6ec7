"""What a reader can take away from a case's page."""

import base64
import io
import json
import zipfile
from collections.abc import Mapping


def bundle(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # its fixed date keeps the site reproducible
            member.external_attr = 0o644 << 16
            zipped.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def offline_script(files: Mapping[str, bytes]) -> bytes:
    """A page opened from a file may not download its neighbours, but may load them as a script."""
    encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
    return f"offerDownloads({json.dumps(encoded)});\n".encode()
