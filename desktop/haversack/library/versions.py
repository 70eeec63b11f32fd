"""Earlier versions of a character or of a campaign's rules. Each is stored as its differences from the one before."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from haversack.library.errors import LibraryTrouble
from haversack.library.library import Library
from haversack.library.rows import document_of
from haversack.rules.characters.character import Character
from haversack.rules.merging.facts import Facts, Key, character_from, digest, facts_of
from haversack.rules.merging.lineage import Graph, Lineage, ancestry, version_id
from haversack.rules.merging.three_way import differing
from haversack.rules.values.fields import Value
from haversack_db.store import Write


class Version(Value, frozen=True, kw_only=True):
    node: str  # its id in the lineage. Naming a version again gives another row with the same.
    label: str = ""  # one that only came in a file has none
    when: str = ""
    under: str | None = None  # the last merge before it, if it was this library's own
    by_hand: str = ""  # for a file that was edited by hand, the version that it was exported as
    parents: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (of the versions that weren't known before)
    edits: tuple[tuple[Key, str | None], ...] = ()


class States(Mapping[str, Facts]):
    """The facts of each version that is stored, worked out when they are asked for."""

    def __init__(self, rows: list[Version]) -> None:
        self._rows, self._found = rows, dict[int, Facts]()

    def at(self, place: int) -> Facts:
        if place not in self._found:
            start = max((each for each in self._found if each < place), default=-1)
            facts = dict(self._found.get(start, {}))
            for row in self._rows[start + 1 : place + 1]:
                for key, text in row.edits:
                    if text is None:
                        facts.pop(key, None)
                    else:
                        facts[key] = text
            self._found[place] = facts
        return self._found[place]

    def __getitem__(self, node: str) -> Facts:
        return self.at({row.node: place for place, row in enumerate(self._rows)}[node])

    def __iter__(self) -> Iterator[str]:
        return iter({row.node: None for row in self._rows})

    def __len__(self) -> int:
        return len({row.node for row in self._rows})


class Past:
    """One owner's versions. What is added is only in memory until `save`, so a merge can be tried without a trace."""

    def __init__(self, library: Library, owner: str) -> None:
        self._library, self.owner = library, owner
        self.rows = [library.decoded(row, Version) for row in library.rows("version", owner=owner)]
        self._saved, self.states = len(self.rows), States(self.rows)
        self.graph = {node: parents for row in self.rows for node, parents in row.parents.items()}
        self._last_merge = next((row["node"] for row in library.rows("last_merge", id=owner)), "")

    @property
    def head(self) -> str:
        """The version that the present one grew from. Undoing a merge takes it back to the one before that."""
        return next((row.node for row in reversed(self.rows) if row.under == self._last_merge), "")

    def add(
        self, node: str, facts: Facts, graph: Graph, label: str = "", under: str | None = None, by_hand: str = ""
    ) -> None:
        before = self.states.at(len(self.rows) - 1)
        new = {
            each: tuple(graph[each])
            for each in sorted(ancestry(graph, [node]))
            if each in graph and each not in self.graph
        }
        edits = tuple((key, facts.get(key)) for key in differing(facts, before))
        when = datetime.now().isoformat(" ", "minutes")
        self.rows.append(
            Version(node=node, label=label, when=when, under=under, by_hand=by_hand, parents=new, edits=edits)
        )
        self.graph |= new

    def mark(self, facts: Facts, label: str, always: bool = False) -> str:
        """Make these the head. If nothing has changed, it is listed again only if `always`."""
        head = self.head
        if not head or self.states[head] != facts:
            parents = (head,) if head else ()
            head = version_id(parents, facts, self.owner)
            self.add(head, facts, {head: parents}, label, self._last_merge)
        elif always:
            self.add(head, facts, {}, label, self._last_merge)
        return head

    def join(self, node: str, facts: Facts, graph: Graph, label: str) -> None:
        """Go on from a version that a merge or an import has made. Inside an action."""
        self.add(node, facts, graph, label, under=node)
        self._last_merge = node
        self._library.put("last_merge", {self.owner: {"node": node}})

    def lineage(self) -> Lineage:
        head = self.head
        known = ancestry(self.graph, [head])
        parents = {node: self.graph[node] for node in sorted(known) if node in self.graph}
        return Lineage(version=head, digest=digest(self.states[head]), parents=parents)

    def save(self) -> None:
        """Inside an action, of which it is no part when that is undone."""
        rows = (
            {"id": f"{self.owner}:{place:07}", "owner": self.owner, "node": row.node, **document_of(row)}
            for place, row in enumerate(self.rows[self._saved :], self._saved)
        )
        self._library.store.apply([Write("version", row["id"], None, row) for row in rows])
        self._saved = len(self.rows)


def keep(library: Library, owner: str, facts: Facts, label: str, always: bool = False) -> Past:
    with library.action(""):
        past = Past(library, owner)
        past.mark(facts, label, always)
        past.save()
    return past


def keep_character(library: Library, character_id: str, label: str, always: bool = False) -> None:
    keep(library, character_id, facts_of(library.character(character_id)), label, always)


def going_out(library: Library, owner: str, facts: Facts, label: str = "Exported", always: bool = False) -> Lineage:
    """For a file. A library that can't be written still exports."""
    with suppress(LibraryTrouble):
        return keep(library, owner, facts, label, always).lineage()
    past = Past(library, owner)
    past.mark(facts, label)
    return past.lineage()


def as_was(library: Library, past: Past, place: int) -> Character:
    return character_from(library.campaign_of(past.owner).game, past.states.at(place), past.owner)


def bring_back(library: Library, character_id: str, place: int) -> None:
    """The present version is kept first."""
    with library.action("") as action:
        past = keep(library, character_id, facts_of(library.character(character_id)), "Before one was brought back")
        action.label = f"Bring back “{past.rows[place].label}”"
        library.put_character(library.campaign_of(character_id), as_was(library, past, place))
        keep_character(library, character_id, f"Brought back: {past.rows[place].label}"[:200], always=True)
