"""What each side has changed since they parted, and where they clash."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from haversack.rules.merging.facts import Facts, Key
from haversack.rules.merging.lineage import Graph, ancestry, latest

CLASH = "?"  # in place of a value. No JSON begins so.
_MOST_CROSSINGS = 60  # of files that crossed in the post, one after another
Edits = dict[Key, str | None]  # None takes a fact away


class Wording(NamedTuple):
    words: str
    warning: str = ""


class Change(NamedTuple):
    """Facts that go together, as a purchase and its payment do."""

    edits: Edits  # that take it from the file
    is_conflict: bool
    keys: Sequence[Key]  # of both sides, those on which they agree included
    words: str = ""
    warning: str = ""


class Subject:
    """What is known about one kind of facts. As it stands, each fact is a thing by itself."""

    def ties(self, base: Facts, mine: Facts, theirs: Facts, changed: Collection[Key]) -> Iterable[tuple[Key, Hashable]]:
        """Keys that are tied to the same thing are taken or left together."""
        return ()

    def combined(self, key: Key, base: str | None, mine: str | None, theirs: str | None, is_exact: bool) -> str | None:
        """For a fact that both have changed. `is_exact` says that `base` is truly where they parted."""
        return mine if mine == theirs else CLASH

    def keeping_both(self, facts: Facts, edits: Edits) -> Edits | None:
        """For a conflict that can be settled so."""
        return None

    def is_payment(self, key: Key, value: str | None) -> bool:
        return False

    def is_quiet(self, key: Key) -> bool:
        """Bookkeeping, which follows the file unless both have changed it, and isn't listed."""
        return False

    def worded(self, facts: Facts, edits: Edits, is_conflict: bool) -> Wording:
        raise NotImplementedError


class Base(NamedTuple):
    facts: Facts
    is_exact: bool


def differing(one: Facts, other: Facts) -> list[Key]:
    return [key for key in {**other, **one} if one.get(key) != other.get(key)]


def grouped(keys: Iterable[Key], ties: Iterable[tuple[Key, Hashable]]) -> list[list[Key]]:
    leaders: dict[Hashable, Hashable] = {}

    def leader(thing: Hashable) -> Hashable:
        while (above := leaders.get(thing, thing)) != thing:
            leaders[thing], thing = leaders.get(above, above), above
        return thing

    for key, thing in ties:
        leaders[leader(key)] = leader(("tied to", thing))
    groups: dict[Hashable, list[Key]] = {}
    for key in keys:
        groups.setdefault(leader(key), []).append(key)
    return list(groups.values())


def _changes(subject: Subject, base: Base, mine: Facts, theirs: Facts) -> Iterator[Change]:
    old = base.facts
    unsettled = {key: text for each in (old, mine) for key, text in each.items() if text.startswith(CLASH)}
    mine = {key: text for key, text in mine.items() if key not in unsettled or text != unsettled[key]}
    my_keys, their_keys = (
        dict.fromkeys(key for key in differing(side, old) if not subject.is_quiet(key)) for side in (mine, theirs)
    )
    known = {key: text for key, text in old.items() if not text.startswith(CLASH)}
    marks = {key: text.partition("\n") for key, text in unsettled.items()}
    ties: list[tuple[Key, Hashable]] = [(key, (mark, "")) for key, (mark, _, _) in marks.items()]
    ties += subject.ties(
        {key: was for key, (_, _, was) in marks.items() if was} | known, mine, theirs, their_keys | my_keys
    )
    for keys in grouped(their_keys | my_keys, ties):
        edits = {key: theirs.get(key) for key in keys if key in their_keys}
        both = [key for key in edits if key in my_keys]
        for key in both:
            edits[key] = subject.combined(
                key, known.get(key), mine.get(key), theirs.get(key), base.is_exact and key in known
            )
        agreed = [key for key in both if edits[key] == mine.get(key) == theirs.get(key)]
        apart = [key for key in keys if (key in mine) != (key in theirs)]
        own = ([key for key in apart if key in side] for side in (my_keys, their_keys))
        have_paid = [any(subject.is_payment(key, mine.get(key) or theirs.get(key)) for key in side) for side in own]
        # Each has paid, or been paid, for one and the same change.
        is_conflict = CLASH in edits.values() or (
            all(have_paid) and any(not subject.is_payment(key, mine.get(key)) for key in agreed)
        )
        edits = {key: theirs.get(key) for key in keys} if is_conflict else edits
        if edits := {key: text for key, text in edits.items() if text != mine.get(key)}:
            yield Change(edits, is_conflict, keys)


def changes(subject: Subject, base: Base | None, mine: Facts, theirs: Facts) -> list[Change]:
    """With no `base`, nobody can tell who changed what, so each difference is left to the user."""
    found = list(_changes(subject, base or Base(mine, False), mine, theirs))
    worded = (each._replace(**subject.worded(mine, each.edits, each.is_conflict)._asdict()) for each in found)
    return sorted(worded, key=lambda each: (not each.is_conflict, not each.warning))


def quiet_edits(subject: Subject, base: Facts, mine: Facts, theirs: Facts) -> Edits:
    return {
        key: theirs.get(key)
        for key in differing(mine, theirs)
        if subject.is_quiet(key) and mine.get(key) == base.get(key)
    }


def edited(facts: Facts, edits: Iterable[Edits], order: Sequence[Facts] = ()) -> Facts:
    """They come in the order of the first of `order`, and then of the next."""
    found: Edits = dict.fromkeys(key for each in order for key in each) | facts
    for each in edits:
        found |= each
    return {key: text for key, text in found.items() if text is not None}


def _marked(keys: Collection[Key], sides: Sequence[Facts]) -> Edits:
    """With one mark for them all. A value follows it on a second line, to tell what each fact is about."""
    values = {key: next((side[key] for side in sides if key in side), "").rpartition("\n")[2] for key in keys}
    return {key: f"{CLASH}{min(keys)}\n{text}" for key, text in values.items()}


def base_of(
    subject: Subject,
    graph: Graph,
    states: Mapping[str, Facts],
    ones: Sequence[str],
    others: Sequence[str],
    depth: int = 0,
) -> Base | None:
    """Where two lines of versions parted. If files have crossed there are several such places, and it is their merge.

    A fact on which those clashed is marked, so that it is asked about again unless both have settled it alike.
    """
    shared = ancestry(graph, ones) & ancestry(graph, others)
    nearest = latest(graph, shared.intersection(states))
    if not nearest:
        return None
    facts, is_exact = states[nearest[0]], nearest == latest(graph, shared)
    for nth, version in enumerate(nearest[1:], 1):
        earlier = (
            base_of(subject, graph, states, nearest[:nth], [version], depth + 1) if depth < _MOST_CROSSINGS else None
        )
        earlier = earlier or Base({}, False)
        found = _changes(subject, earlier, facts, states[version])
        edits: list[Edits] = [
            _marked(each.keys, (states[version], facts, earlier.facts)) if each.is_conflict else each.edits
            for each in found
        ]
        facts, is_exact = edited(facts, edits), is_exact and earlier.is_exact
    return Base(facts, is_exact)
