"""Which parts of a run reach a mutant's change."""

from collections.abc import Iterable, Mapping, Sequence

from faultbook.mutation.mutants import Mutant


class LineIndex:
    """Parts, such as checks or the import, go by their place in the list that this was made of."""

    def __init__(self, parts: Iterable[Mapping[str, Sequence[int]] | None]) -> None:
        """Takes the lines that each part ran, by path; or None if it may have run any."""
        self._unknown: set[int] = set()
        self._by_line: dict[tuple[str, int], list[int]] = {}
        for part, ran in enumerate(parts):
            if ran is None:
                self._unknown.add(part)
                continue
            for path, lines in ran.items():
                for line in lines:
                    self._by_line.setdefault((path, line), []).append(part)

    def running(self, path: str, first: int, last: int) -> set[int]:
        found = set(self._unknown)
        for line in range(first, last + 1):
            found.update(self._by_line.get((path, line), ()))
        return found

    def reaching(self, path: str, mutant: Mutant) -> frozenset[int]:
        found = self.running(path, mutant.first_line, mutant.last_line)
        if mutant.wide or (mutant.hidden and not found):
            # The function's header is among these lines, so whatever defined it counts too.
            found |= self.running(path, *mutant.function)
        return frozenset(found)
