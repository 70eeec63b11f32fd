"""How a character's facts go together, and how two changes to one stack combine."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction

from msgspec.structs import asdict, replace
from typing_extensions import TypeVar

from haversack.rules.characters.character import Character
from haversack.rules.characters.ledger import Ledger, LedgerLine
from haversack.rules.characters.points import PointLine
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.game import Game
from haversack.rules.merging.facts import ACTIVE, GEAR, LEDGER, LOADOUT, PLACE, POINTS, WANTED, Facts, Key
from haversack.rules.merging.three_way import CLASH, Edits, Subject, Wording
from haversack.rules.merging.wording import Describer, shared_start
from haversack.rules.values import codec
from haversack.rules.values.ids import Id, new_id
from haversack.rules.values.names import fold

Line = TypeVar("Line", LedgerLine, PointLine)
_NOTES = ("notes",)
_MARKS = ("essential", "dropped")  # of a stack; they say nothing of what it is


def _mentioned(text: str, names: Iterable[str]) -> Iterator[str]:
    """`names` are folded, and the longest come first, so that a Bowie Knife isn't also a Knife."""
    text = fold(text)
    for name in names:
        if name in text:
            text, count = re.subn(rf"(?<!\w){re.escape(name)}(?!\w\w)", "\0", text)
            yield from [name] if count else []


def _state(stack: Stack) -> dict[str, object]:
    return asdict(replace(stack, quantity=1, receipt=None))


def _combined_stack(base: Stack, mine: Stack | None, theirs: Stack | None) -> Stack | str | None:
    """Quantities add up: if one has eaten three and the other bought six, there are three more."""
    counts = [each.quantity if each else 0 for each in (mine, theirs)]
    quantity, old = sum(counts) - base.quantity, _state(base)
    own = [
        {name: value for name, value in _state(each or base).items() if value != old[name]} for each in (mine, theirs)
    ]
    if not any(counts):
        return None
    for changed, other_count in zip(own, reversed(counts), strict=True):
        if changed.keys() - _MARKS and not 0 < other_count <= base.quantity:
            return CLASH  # one has used or altered them, and the other has added to them or parted with them
    if quantity < 0 or any(own[0][name] != own[1][name] for name in own[0].keys() & own[1].keys()):
        return CLASH
    return replace(base, quantity=quantity, receipt=None, **(own[0] | own[1])) if quantity else None


class CharacterSubject(Subject):
    def __init__(self, game: Game) -> None:
        self.game = game

    def _stack(self, text: str) -> Stack:
        return codec.decode(text, self.game.stack_type)

    def _names(self, key: Key, texts: Iterable[str]) -> set[str]:
        """That a line of a ledger might call it by. A gun's rounds tie it to its magazines."""
        if key[0] != GEAR:
            return {fold(key[1])} if len(key) == 2 and key[0] not in (LEDGER, POINTS, LOADOUT) else set()
        parts = (part for stack in map(self._stack, texts) for part in (stack.listed, stack.made_for, stack.ammunition))
        return {fold(part.name) for part in parts if part}

    def ties(self, base: Facts, mine: Facts, theirs: Facts, changed: Collection[Key]) -> Iterator[tuple[Key, Hashable]]:
        sides = (theirs, mine, base)
        texts = {key: [side[key] for side in sides if key in side] for key in changed}
        named = {key: self._names(key, each) for key, each in texts.items()}
        names = sorted(set().union(*named.values()), key=len, reverse=True)
        added = (key for key in changed if key[0] == GEAR and key in theirs and key not in base)
        prices = {-self._stack(theirs[key]).price: named[key] for key in added}

        def came_or_went(key: Key) -> bool:
            return len({key in side for side in sides}) > 1

        for key in changed:
            yield from ((key, name) for name in named[key])
            if key[0] in (LEDGER, POINTS) and texts[key]:
                line = codec.parse(texts[key][0])
                is_award = key[0] == POINTS and line.get("amount", 0) > 0
                found = [] if is_award else list(_mentioned(line["what"], names))
                if not found and key[0] == LEDGER and key in theirs and line["amount"]:  # typed by hand, in other words
                    found = list(prices.get(codec.convert(line["amount"], Fraction), ()))
                yield from ((key, name) for name in found)
            elif key[0] in (PLACE, WANTED):
                gear, loadout = (GEAR, key[2]), (LOADOUT, key[1])
                if owner := next(filter(came_or_went, (loadout, gear)), None):
                    yield from ((key, owner), (owner, owner))
                else:
                    yield key, gear if key[1] == theirs.get((ACTIVE,)) and gear in theirs else (PLACE, key[1])

    def combined(self, key: Key, base: str | None, mine: str | None, theirs: str | None, is_exact: bool) -> str | None:
        if key[0] == PLACE and None in (mine, theirs):
            return mine or theirs  # one has it at home, or has parted with it
        if key[0] != GEAR or base is None or not is_exact:
            return super().combined(key, base, mine, theirs, is_exact)
        stack = _combined_stack(self._stack(base), *(self._stack(each) if each else None for each in (mine, theirs)))
        return codec.encode(stack) if isinstance(stack, Stack) else stack

    def keeping_both(self, facts: Facts, edits: Edits) -> Edits | None:
        """Of notes: mine, and then the file's from the word at which they part."""
        if list(edits) != [_NOTES] or not (edits[_NOTES] and facts.get(_NOTES)):
            return None
        mine, theirs = codec.parse(facts[_NOTES]), codec.parse(edits[_NOTES] or "")
        return {_NOTES: codec.encode(f"{mine}\n{theirs[shared_start(mine, theirs) :].strip()}".strip())}

    def is_payment(self, key: Key, value: str | None) -> bool:
        return key[0] in (LEDGER, POINTS) and bool(value and codec.parse(value).get("amount"))

    def is_quiet(self, key: Key) -> bool:
        return key[0] in self.game.bookkeeping

    def worded(self, facts: Facts, edits: Edits, is_conflict: bool) -> Wording:
        return Describer(self.game, facts, edits, is_conflict).wording()


def _matched(mine: Iterable[tuple[Hashable, Id]], theirs: Iterable[tuple[Hashable, Id]]) -> dict[Id, Id]:
    """Their ids to mine, for things that look alike."""
    free: dict[Hashable, list[Id]] = {}
    for likeness, key in mine:
        free.setdefault(likeness, []).append(key)
    return {key: free[likeness].pop(0) for likeness, key in theirs if free.get(likeness)}


def _matched_stacks(mine: Sequence[Stack], theirs: Sequence[Stack]) -> dict[Id, Stack]:
    found: dict[Id, Id] = {}
    tests: tuple[Callable[[Stack], Hashable], ...] = (
        lambda each: (each.id, each.name),
        lambda each: (each.described, each.spent, each.wear),
        lambda each: each.name,
    )
    for likeness in tests:
        taken = set(found.values())
        found |= _matched(
            ((likeness(each), each.id) for each in mine if each.id not in taken),
            ((likeness(each), each.id) for each in theirs if each.id not in found),
        )
    by_id = {each.id: each for each in mine}
    return {key: by_id[own] for key, own in found.items()}


def _aligned_lines(mine: Sequence[Line], theirs: Sequence[Line]) -> tuple[Line, ...]:
    found = _matched(*((((each.amount, each.what), nth) for nth, each in enumerate(side)) for side in (mine, theirs)))
    return tuple(mine[found[nth]] if nth in found else replace(each, id=new_id()) for nth, each in enumerate(theirs))


def aligned(mine: Character, theirs: Character) -> Character:
    """Theirs with my ids for whatever looks alike, so that a file with no history can be compared."""
    own, other = mine.inventory, theirs.inventory
    every = [[*each.stacks, *(stack for loadout in each.loadouts for stack in loadout.wanted)] for each in (own, other)]
    twins = _matched_stacks(own.stacks, other.stacks) | _matched_stacks(
        every[0][len(own.stacks) :], every[1][len(other.stacks) :]
    )
    ids = {each.id: twins[each.id].id if each.id in twins else new_id() for each in every[1]}
    names = _matched(*(((fold(each.name), each.id) for each in side.loadouts) for side in (own, other)))
    names = {each.id: names.get(each.id) or new_id() for each in other.loadouts}

    def renumbered(stacks: Iterable[Stack]) -> tuple[Stack, ...]:
        """A file may not say what can be returned, so that is kept."""
        kept = ((replace(each, id=ids[each.id]), twins.get(each.id)) for each in stacks)
        return tuple(twin if twin and replace(twin, receipt=each.receipt) == each else each for each, twin in kept)

    loadouts = tuple(
        replace(
            each,
            id=names[each.id],
            wanted=renumbered(each.wanted),
            places={
                ids[key]: replace(place, inside=place.inside and ids[place.inside])
                for key, place in each.places.items()
            },
        )
        for each in other.loadouts
    )
    return replace(
        theirs,
        inventory=replace(other, stacks=renumbered(other.stacks), loadouts=loadouts, active_id=names[other.active_id]),
        ledger=Ledger(lines=_aligned_lines(mine.ledger.lines, theirs.ledger.lines)),
        points=_aligned_lines(mine.points, theirs.points),
    )
