"""Who imports whom."""

import functools
from collections import defaultdict
from collections.abc import Iterable

from loam_tui.codegraph.languages import support_for
from loam_tui.codegraph.outline import Codebase, Dependency


def _merged(dependencies: Iterable[Dependency]) -> list[Dependency]:
    names: dict[tuple[bool, str], dict[str, None]] = defaultdict(dict)
    for dependency in dependencies:
        names[dependency.is_external, dependency.target] |= dict.fromkeys(dependency.names)
    return [Dependency(target, tuple(used), external) for (external, target), used in sorted(names.items())]


class Graph:
    def __init__(self, codebase: Codebase) -> None:
        self.dependencies: dict[str, list[Dependency]] = {}
        self.users: dict[str, list[Dependency]] = defaultdict(list)
        resolver = functools.cache(lambda make: make(codebase))
        for path, outline in codebase.outlines.items():
            if outline.imports and (support := support_for(path)):
                resolve = resolver(support.resolver)
                found = (dependency for imported in outline.imports for dependency in resolve(path, imported))
                self.dependencies[path] = _merged(d for d in found if d.target and d.target != path)
                for dependency in self.dependencies[path]:
                    if not dependency.is_external:
                        self.users[dependency.target].append(Dependency(path, dependency.names))
