"""The character file. A person can type a short one; an export holds everything."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

from msgspec.structs import replace

from haversack.exchange.portraits import checked_portrait
from haversack.rules.characters.character import MOST_DEPTH, MOST_GEAR, Character, Entry, Gear, Loadout, Settings
from haversack.rules.games.registry import game_named
from haversack.rules.gear.catalog import Catalog
from haversack.rules.gear.item import level_on_sale, tech_levels
from haversack.rules.interface.game import AnyGame
from haversack.rules.interface.validation import checked_character, checked_gear
from haversack.rules.values import codec
from haversack.rules.values.amounts import money
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.names import quote, unknown

VERSION = 1


def game_of(data: Any) -> AnyGame:
    """Check a file's version, and find its game."""
    if not isinstance(data, dict) or "haversack" not in data:
        raise Refused(f'It isn\'t a Haversack file: it needs the key "haversack": {VERSION}.')
    version = data["haversack"]
    if type(version) is not int or version < 1:
        raise Refused(f"haversack: this is the format's version, and must be {VERSION}.")
    if version > VERSION:
        raise Refused(
            f"Its format version {quote(version)} is newer than this Haversack's {VERSION}. Update Haversack."
        )
    if not isinstance(data.get("game"), str):
        raise Refused('game: name the game, such as "car-wars".')
    with about("game"):
        return game_named(data["game"])


def check_keys(data: dict[str, Any], allowed: Sequence[str]) -> None:
    for key in data:
        if key not in allowed:
            raise unknown("key", key, allowed, "Mend or remove it.")


def as_list(value: Any, key: str) -> list[Any]:
    if not isinstance(value, list):
        raise Refused(f"{key}: this must be a list in [ ].")
    return value


class _GearReader:
    def __init__(self, game: AnyGame, catalog: Catalog[Any], settings: Settings) -> None:
        self.game, self.catalog, self.settings = game, catalog, settings
        self.keys = (*Gear.__struct_fields__, "contents", "figures", *game.own_item_keys)
        # Far above any id in an export, so that lines added to one by hand can't clash.
        self.ids = count(10**9)
        self.stacks = count(1)

    def read(
        self, entries: Any, key: str, inside: int | None = None, depth: int = 0, stored: bool = False
    ) -> Iterator[Gear[Any]]:
        for number, entry in enumerate(as_list(entries, key), 1):
            if depth > MOST_DEPTH:
                raise Refused(f"Containers can be nested at most {MOST_DEPTH} deep.")
            if next(self.stacks) > 4 * MOST_GEAR:
                raise Refused(f"A character can own at most {MOST_GEAR:,} different things.")
            if not isinstance(entry, dict) or not isinstance(entry.get("item"), str):
                raise Refused(f'{key}, entry {number}: each entry needs an "item" with a name.')
            with about(f"{key}, entry {number} ({quote(entry['item'])})"):
                gear = self._one(entry, inside, stored)
            yield gear
            yield from self.read(
                entry.get("contents", []),
                f"contents of {gear.name}",
                gear.id,
                depth + 1,
                stored or gear.use == "stored",
            )

    def _item(self, entry: dict[str, Any]) -> Any:
        if "figures" in entry:
            if not isinstance(entry["figures"], dict):
                raise Refused("figures: this must be a group in { }.")
            figures = {**entry["figures"], "name": entry["item"]}
        elif self.catalog.get(entry["item"]) is None and "cost" in entry and "weight" in entry:
            figures = {"name": entry["item"], "kind": "container" if entry.get("contents") else "gear"}
        else:
            item = self.catalog.find(entry["item"], 'For an item of your own, give its "cost" and "weight".')
            figures = codec.as_data(replace(item, hidden=False))
        own = {key: entry[key] for key in self.game.own_item_keys if key in entry}
        return codec.as_data(codec.convert(figures | own, self.game.item_type))

    def _one(self, entry: dict[str, Any], inside: int | None, stored: bool) -> Gear[Any]:
        check_keys(entry, self.keys)
        given = {key: value for key, value in entry.items() if key in Gear.__struct_fields__}
        given = {"id": next(self.ids), **given, "item": self._item(entry)}
        if isinstance(given.get("ammunition"), str):
            given["ammunition"] = codec.as_data(self.catalog.find(given["ammunition"]))
        gear: Gear[Any] = codec.convert(given, self.game.gear_type)
        gear = checked_gear(self.game, gear)
        if inside is not None:
            if gear.use in ("wielded", "worn") or (gear.use == "stored" and not stored and "figures" not in entry):
                raise Refused(f"use: it can't be {gear.use} by itself while it is inside something.")
            gear = replace(gear, inside=inside, use="carried")
        varies = bool(tech_levels(gear.item, 0))
        if "figures" not in entry and (varies or gear.tech_level is not None):
            level = level_on_sale(gear.item, gear.tech_level, self.settings.tech_level)
            gear = replace(gear, tech_level=level if varies else None)
        return gear


def _renumbered(character: Character[Any]) -> Character[Any]:
    """Give small ids to the gear that came without any."""
    every = [*character.gear, *(gear for loadout in character.loadouts for gear in loadout.wanted)]
    first = 1 + max((gear.id for gear in every if gear.id < 10**9), default=0)
    ids: dict[int | None, int] = {g.id: new for new, g in enumerate((g for g in every if g.id >= 10**9), first)}

    def moved(stacks: Sequence[Gear[Any]]) -> tuple[Gear[Any], ...]:
        return tuple(replace(g, id=ids.get(g.id, g.id), inside=ids.get(g.inside, g.inside)) for g in stacks)

    loadouts = tuple(replace(loadout, wanted=moved(loadout.wanted)) for loadout in character.loadouts)
    return replace(character, gear=moved(character.gear), loadouts=loadouts)


def _with_money(character: Character[Any], stated: Any) -> Character[Any]:
    with about("money"):
        balance = codec.convert(stated, Fraction)
        if balance < 0:
            raise Refused("it can't be negative.")
        if not character.ledger:
            return replace(character, ledger=(Entry(amount=balance, what="Money in hand"),) * bool(balance))
        if balance != character.money:
            raise Refused(
                f"{money(balance)} isn't the sum of the ledger, {money(character.money)}. Remove one of them."
            )
    return character


def read_character(data: Any, catalog: Catalog[Any], settings: Settings) -> Character[Any]:
    game = game_of(data)
    if "campaign" in data:
        raise Refused("It holds a campaign, not a character. Import it first.")
    own_keys = ("haversack", "game", "money", "gear", "loadouts")
    check_keys(data, (*own_keys, *game.character_type.__struct_fields__))
    character = codec.convert({key: value for key, value in data.items() if key not in own_keys}, game.character_type)
    reader = _GearReader(game, catalog, settings)
    character = replace(character, gear=tuple(reader.read(data.get("gear", []), "gear")))
    loadouts = []
    for entry in as_list(data.get("loadouts", []), "loadouts"):
        with about("loadouts"):
            if not isinstance(entry, dict):
                raise Refused("each must be a group in { }.")
            loadout = codec.convert({**entry, "wanted": []}, Loadout[Any])
            loadouts.append(replace(loadout, wanted=tuple(reader.read(entry.get("wanted", []), "wanted"))))
    if loadouts:
        active = data.get("active_loadout", loadouts[0].name)
        character = replace(character, loadouts=tuple(loadouts), active_loadout=active)
    if "money" in data:
        character = _with_money(character, data["money"])
    if character.portrait is not None:
        character = replace(character, portrait=checked_portrait(character.portrait))
    return checked_character(game, _renumbered(character), settings)


def gear_entry(gear: Gear[Any], whole: bool = True) -> dict[str, Any]:
    """Without `whole`, only what a person would type."""
    entry: dict[str, Any] = codec.as_data(gear)
    figures = entry.pop("item")
    entry = {"item": figures.pop("name"), **entry, "use": gear.use}
    if whole:
        return entry | {"figures": figures}
    return {key: value for key, value in entry.items() if key != "id"}


def character_data(game: AnyGame, character: Character[Any]) -> dict[str, Any]:
    entries = {gear.id: gear_entry(gear) for gear in character.gear}
    outermost = []
    for gear in character.gear:
        if entries[gear.id].pop("inside", None) is None:
            outermost.append(entries[gear.id])
        else:
            entries[gear.inside or 0].setdefault("contents", []).append(entries[gear.id])
    loadouts = [
        codec.as_data(replace(loadout, wanted=())) | {"wanted": list(map(gear_entry, loadout.wanted))}
        for loadout in character.loadouts
    ]
    data = {"haversack": VERSION, "game": game.id} | codec.as_data(replace(character, gear=(), loadouts=()))
    data |= {"money": character.money, "gear": outermost, "loadouts": loadouts}
    data["active_loadout"] = character.active_loadout
    last = ("active_loadout", "portrait")
    return {key: data[key] for key in (*(key for key in data if key not in last), *last) if key in data}
