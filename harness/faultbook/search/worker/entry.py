"""The steps of a job that runs scripts."""

import json
import pickle
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from faultbook.search.scripts.language import Script
from faultbook.search.scripts.messages import Amplified, Amplify, Cover, Setup
from faultbook.search.scripts.versions import SourceIndex
from faultbook.search.worker.running import Mode, ScriptRunner
from faultbook.search.worker.searching import amplify
from faultbook.search.worker.swapping import Patch

if TYPE_CHECKING:
    from faultbook.execution.worker.job import Execution


class _Session:
    def __init__(self, execution: "Execution", setup: Setup) -> None:
        self.runner = ScriptRunner(execution, setup)
        self._found: dict[Script, set[object]] = {}
        """The tests of earlier steps, each with the functions that it was written for."""

    def amplify(self, request: Amplify) -> Amplified:
        units = set[object](request.target.units)
        known = [*request.known, *(x for x in self._found if units & self._found[x])]
        request = request._replace(known=list(dict.fromkeys(known)))
        answer = amplify(self.runner, request, self.indexes)
        for killer in answer["killers"] if request.most_trials else ():
            host = list(self.runner.setup.hosts)[killer["host"]]
            self._found[Script(tuple(killer["statements"]), host, killer["relative"])] = units
        return answer

    @cached_property
    def indexes(self) -> dict[str, SourceIndex]:
        setup = self.runner.setup
        return {path: SourceIndex(setup.sources[path]) for path in setup.modules}

    @cached_property
    def covering(self) -> Patch:
        patch = Patch(0)
        for path, unit in self.runner.setup.units:
            self.runner.live[path].instrument(patch, unit, None)
        patch.undo()
        return patch


@lru_cache(maxsize=1)
def _session(execution: "Execution", setup: bytes) -> _Session:
    return _Session(execution, pickle.loads(setup))


def take_step(execution: "Execution", payload: tuple[bytes, bytes], seconds: float) -> str:
    """The payload has the setup and the request, still pickled, since their classes are ours."""
    execution.clock.start(seconds)
    session, request = _session(execution, payload[0]), pickle.loads(payload[1])
    if isinstance(request, Amplify):
        return json.dumps(session.amplify(request))
    if isinstance(request, Cover):
        run = session.runner.run(request.script, session.covering, Mode())
        return json.dumps(run.fault or sorted(run.lines))
    run = session.runner.run(request.script, Patch(0), Mode())
    return json.dumps(run.mishap or run.facts)
