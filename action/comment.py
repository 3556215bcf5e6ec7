"""Keeps a review in one comment on a pull request. It needs only the standard library."""

import json
import os
import sys
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

AUTHOR = "github-actions[bot]"
MOST_CHARACTERS = 65_536
PAGE = 100
NO_REVIEW = "Faultbook could not review the latest push. The job's log says why."


def ask(method: str, path: str, text: str | None = None) -> Any:
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues/{path}"
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    data = None if text is None else json.dumps({"body": text}).encode()
    request = Request(url, data, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['TOKEN']}")
    with urlopen(request, timeout=60) as response:
        return json.load(response)


def earlier_comment(pull_request: str, mark: str) -> int | None:
    """Anyone can paste the mark, so the author must fit too."""
    for page in count(1):
        comments = ask("GET", f"{pull_request}/comments?per_page={PAGE}&page={page}")
        for comment in comments:
            if (comment["user"] or {}).get("login") == AUTHOR and comment["body"].startswith(mark):
                return int(comment["id"])
        if len(comments) < PAGE:
            break
    return None


def main(review: Path) -> None:
    pull_request = os.environ["PULL_REQUEST"]
    # One comment for each project of a repository.
    mark = f"<!-- faultbook review: {quote(os.environ['PROJECT'])} -->\n"
    text = (mark + (review.read_text("utf-8") if review.exists() else NO_REVIEW))[:MOST_CHARACTERS]
    try:
        if earlier := earlier_comment(pull_request, mark):
            ask("PATCH", f"comments/{earlier}", text)
        elif review.exists():
            ask("POST", f"{pull_request}/comments", text)
    except OSError as error:  # the check's verdict must not depend on its comment
        print(
            f"::warning::The review could not be posted: {error}. That needs the permission "
            "`pull-requests: write`, which a pull request from a fork never has."
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
