"""Reloading a gun, choosing its kind of round, unloading, and filling everything."""

from collections.abc import Callable, Sequence

from haversack.rules.characters import ammunition, trade
from haversack.rules.characters.ammunition import Shortfall
from haversack.rules.characters.character import Character
from haversack.rules.gear import rounds
from haversack.rules.gear.item import Item
from haversack.rules.gear.stack import Stack
from haversack.rules.gear.tech import is_on_sale
from haversack.rules.values.amounts import counted, money
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Field
from haversack.rules.values.ids import Id
from haversack.ui.gear.actions import named
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import same
from haversack.ui.view import CharacterView

Filling = Callable[[Character], Character]
ORDINARY = "Ordinary shots"
_SHORTFALL = Choice("Rounds that aren't owned", {"buy": "Buy them", "free": "Receive them free", "leave": "Do without"})


def kinds_of_round(view: CharacterView, holder: Stack) -> dict[str, Item | None]:
    """By name: those on sale, and any others that are owned."""
    on_sale = rounds.kinds_on_sale(view.catalog, rounds.gun_of(holder))
    found = [kind for kind in on_sale if kind is None or is_on_sale(kind, view.settings.tech_level)]
    found += filter(None, map(rounds.round_in, rounds.supplies(view.character.inventory.stacks, holder)))
    return {kind.name if kind else ORDINARY: kind for kind in found}


def _in_guns(character: Character) -> int:
    """The rounds in guns and magazines."""
    return sum(rounds.count_in(each) for each in character.inventory.stacks if not rounds.is_loose(each))


def reload_gun(view: CharacterView, gun_id: Id) -> None:
    """One click where there is nothing to choose. Shots that are simply paid for are bought, and spare clips kept."""
    gun = view.character.owned(gun_id)
    kinds = ammunition.kinds_for(view.character, gun)

    def reload(kind: str = "") -> None:
        view.edit(f"Reload {gun.name}", lambda each: ammunition.reload(each, gun_id, kind))

    if not gun.item.calibre:
        view.edit(f"Reload {gun.name}", lambda each: ammunition.top_up(each, gun_id, view.catalog))
    elif not kinds or not rounds.is_gun(gun):
        ask_load(view, [gun])
    elif len(kinds) > 1:
        Prompt(view, f"Reload {gun.name}", "Reload", {"kind": Choice("With", same(filter(None, kinds)))}, {}, reload)
    else:
        reload()


def _outcome(before: Character, fill: Filling) -> str:
    price = trade.price_of(before, fill)
    trade.check_affordable(before, price)
    after = fill(before)
    got = [line.what for line in after.ledger.lines[len(before.ledger.lines) :]]
    if not got and after.inventory == before.inventory:
        raise Refused("Nothing would change: it is full, or there are no loose rounds to fill it with.")
    moved = _in_guns(after) - _in_guns(before)
    words = [f"It loads {counted(moved, 'more round')}"] if moved > 0 else ["It changes the kind of round"]
    return ". ".join([*words, *got, f"It costs {money(price)}" if price else "It costs nothing"]) + "."


def ask_load(view: CharacterView, holders: Sequence[Stack]) -> None:
    """Fill guns or magazines of one calibre with a chosen kind of round."""
    kinds = kinds_of_round(view, holders[0])
    if not kinds:
        raise Refused(f"The catalog has no {holders[0].item.calibre} ammunition for {holders[0].name}. Add some to it.")

    def filling(kind: str, shortfall: Shortfall) -> Filling:
        def fill(character: Character) -> Character:
            for holder in holders:
                if holder.id in character.inventory.by_id:  # or it has joined one that was filled before it
                    character = ammunition.fill(character, holder.id, kinds[kind], view.catalog, shortfall)
            return character

        return fill

    def load(kind: str, shortfall: Shortfall) -> None:
        _outcome(view.character, filling(kind, shortfall))
        view.edit(f"Load {named(holders)}", filling(kind, shortfall))

    usual = ammunition.usual_kind(view.character, holders[0], view.catalog)
    if not any(each.room for each in holders):  # then they mean to change it
        usual = next((each for each in kinds.values() if each != usual), usual)
    fields: dict[str, Field] = {"kind": Choice("Load with", same(kinds)), "shortfall": _SHORTFALL}
    Prompt(
        view,
        f"Load {named(holders)}",
        "Load",
        fields,
        {"kind": usual.name if usual else ORDINARY},
        load,
        "Loose rounds are used first. Any other kind is unloaded, and kept.",
        lambda kind, shortfall: _outcome(view.character, filling(kind, shortfall)),
    )


def unload(view: CharacterView, holders: Sequence[Stack]) -> None:
    def empty(character: Character) -> Character:
        for holder in holders:
            character = ammunition.unload(character, holder.id, view.catalog)
        return character

    view.edit(f"Unload {named(holders)}", empty)


def fill_all(view: CharacterView) -> None:
    """It asks first if there is anything to buy."""

    def filling(shortfall: Shortfall) -> Filling:
        return lambda character: ammunition.fill_all(character, view.catalog, shortfall)

    def fill(shortfall: Shortfall) -> None:
        _outcome(view.character, filling(shortfall))
        view.edit("Fill every gun and magazine", filling(shortfall))

    if trade.price_of(view.character, filling("buy")):
        Prompt(
            view,
            "Fill all",
            "Fill",
            {"shortfall": _SHORTFALL},
            {},
            fill,
            "Every gun and magazine that is carried. Loose rounds are used first.",
            lambda shortfall: _outcome(view.character, filling(shortfall)),
        )
    else:
        fill("buy")
