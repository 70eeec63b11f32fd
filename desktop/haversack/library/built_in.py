"""The catalogs and kits that come with the program."""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from haversack.rules.characters.character import Settings
from haversack.rules.gear.catalog import Catalog
from haversack.rules.gear.item import Item
from haversack.rules.gear.loadouts import Kit
from haversack.rules.interface.game import AnyGame
from haversack.rules.values import codec
from haversack_resources import FOLDER


@cache
def _data(game: AnyGame) -> dict[str, Any]:
    return tomllib.loads((FOLDER / "catalogs" / f"{game.id}.toml").read_text("utf-8"), parse_float=Decimal)


@cache
def items(game: AnyGame) -> tuple[Any, ...]:
    return tuple(codec.convert(entry, game.item_type) for entry in _data(game)["item"])


def catalog(game: AnyGame, settings: Settings, changes: Mapping[str, Item] | None = None) -> Catalog[Any]:
    return Catalog(items(game), changes or {}, lambda item: game.in_play(item, settings))


def kits(game: AnyGame, settings: Settings, on_sale: Catalog[Any]) -> list[Kit[Any]]:
    return [
        Kit(
            name=kit["name"],
            gear=tuple(
                game.new_gear(on_sale.find(name), settings, id=number, use=use)
                for number, (name, use) in enumerate(kit["gear"].items(), 1)
            ),
        )
        for kit in _data(game).get("kit", ())
    ]
