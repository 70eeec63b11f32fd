"""A seeded sample of cosmic-ray's mutants, without those that change nothing."""

import hashlib
import re
import tomllib
import warnings
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.provider import OperatorProvider

PACKAGE = Path("desktop/haversack")
FOLDERS = ("rules", "library")
# The two Variable operators need to be told which variables to use.
OPERATORS = {name: OperatorProvider()[name]() for name in OperatorProvider() if not name.startswith("Variable")}
_CACHES = re.compile(r"@(lru_)?cache\b|\bRecent\(\d")
_TYPES = re.compile(r"@(abstractmethod|overload)|\bTypeVar\(|^[A-Z][a-z]\w* = \w+ \|")
# Python keeps one copy of each small number, so `is` and `==` agree on a count or on one of our constants.
_COUNT = re.compile(r"len\(.*\)|[A-Z_]+")


class Site(NamedTuple):
    path: Path
    operator: str
    occurrence: int
    lines: range  # from the start of its statement to the change
    in_function: bool
    key: str  # stays the same when other lines change, so that a seed keeps its sample


class Mutant(NamedTuple):
    site: Site
    source: str
    diff: list[str]


def _lineage(node):
    while node.parent:
        yield node
        node = node.parent


def _is_type(node) -> bool:
    """In an annotation or a class's options. A call there, such as Whole("Level", 0, 9), is real code."""
    for each in _lineage(node):
        before = each.get_previous_sibling()
        if each.type == "trailer" and each.children[0] == "(":
            return False
        if before == "->" or (before == ":" and each.parent.type in ("annassign", "tfpdef")):
            return True
        if before == "(" and each.parent.type == "classdef":
            return True
    return False


def _changes_nothing(node, operator: str, line: str) -> bool:
    if operator.endswith(("_Eq_Is", "_NotEq_IsNot")) and _COUNT.fullmatch(node.children[-1].get_code().strip()):
        return True
    is_zip_check = node.parent.type == "argument" and node.parent.children[0].get_code().strip() == "strict"
    return _is_type(node) or is_zip_check or bool(_CACHES.search(line) or _TYPES.search(line))


def sites(root: Path) -> Iterator[Site]:
    for path in sorted(path for folder in FOLDERS for path in (root / PACKAGE / folder).rglob("*.py")):
        source = path.read_text("utf-8")
        nodes, text, path = list(ast_nodes(get_ast(source))), source.splitlines(), path.relative_to(root)
        for name, operator in OPERATORS.items():
            found = ((node, n, at) for node in nodes for n, (at, _) in enumerate(operator.mutation_positions(node)))
            for occurrence, (node, n, (line, column)) in enumerate(found):
                if _changes_nothing(node, name, text[line - 1]):
                    continue
                statement = next(each for each in _lineage(node) if each.parent.type in ("suite", "file_input"))
                lines = range(statement.start_pos[0], line + 1)
                key = f"{path.as_posix()} {text[line - 1]} {column} {name} {n}"
                yield Site(path, name, occurrence, lines, bool(statement.search_ancestor("funcdef")), key)


def _compiles(source: str) -> bool:
    """Python itself objects to some, such as `is 2`, and the tests deserve no credit for those."""
    with warnings.catch_warnings(action="error"):
        try:
            return bool(compile(source, "", "exec"))
        except SyntaxError:
            return False


def _squeezed(line: str) -> str:
    return "".join(line.split())


def sample(root: Path, every: list[Site], seed: int) -> Iterator[Mutant]:
    """All of them in an order that the seed fixes, but for those listed as equivalent."""
    listed = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text("utf-8"))
    for site in sorted(every, key=lambda site: hashlib.sha256(f"{seed} {site.key}".encode()).digest()):
        source = (root / site.path).read_text("utf-8")
        mutated = mutate_code(source, OPERATORS[site.operator], site.occurrence)
        diff = list(unified_diff(source.splitlines(), mutated.splitlines(), n=0, lineterm=""))[3:]
        equivalents = listed.get(site.path.relative_to(PACKAGE).as_posix(), {})
        if diff and _squeezed(diff[-1][1:]) not in map(_squeezed, equivalents) and _compiles(mutated):
            yield Mutant(site, mutated, diff)
