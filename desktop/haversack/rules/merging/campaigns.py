"""A campaign's settings, gear, kits and careers as facts."""

from collections.abc import Iterable

from msgspec.structs import asdict

from haversack.rules.characters.settings import Settings
from haversack.rules.gear.item import Item
from haversack.rules.interface.game import Game
from haversack.rules.merging.facts import Facts
from haversack.rules.merging.three_way import Edits, Subject, Wording
from haversack.rules.merging.wording import from_to, value_words
from haversack.rules.values import codec
from haversack.rules.values.fields import Value, fields_of
from haversack.rules.values.names import fold

SETTING, ITEM = "setting", "item"  # any other fact is a record, by its kind


def campaign_facts(settings: Settings, items: Iterable[Item], records: Iterable[tuple[str, Value]]) -> Facts:
    found: Facts = {(SETTING, name): codec.encode(value) for name, value in asdict(settings).items()}
    named = (*((ITEM, each) for each in items), *records)
    return found | {(kind, fold(getattr(each, "name", ""))): codec.encode(each) for kind, each in named}


class CampaignSubject(Subject):
    def __init__(self, game: Game, built_in: Iterable[Item]) -> None:
        self.game = game
        self._usual: Facts = {(ITEM, fold(each.name)): codec.encode(each) for each in built_in}

    def worded(self, facts: Facts, edits: Edits, is_conflict: bool) -> Wording:
        phrases = []
        for key, text in edits.items():
            usual = self._usual.get(key)
            before, after = (codec.parse(each) if each else None for each in (facts.get(key) or usual, text or usual))
            if key[0] == SETTING:
                label = fields_of(self.game.settings_type)[key[1]].label
                phrases.append(from_to(label, value_words(before), value_words(after), is_conflict))
            elif before and after:
                names = [
                    name for name in before | after if before.get(name) != after.get(name) and "source" not in name
                ]
                parts = (
                    from_to(
                        name.replace("_", " "), value_words(before.get(name)), value_words(after.get(name)), is_conflict
                    )
                    for name in names
                )
                phrases.append(f"{after['name']}: {', '.join(parts) or 'its source changed'}")
            else:
                phrases.append(
                    f"{'Dropped' if before else 'Added'} the campaign's own {key[0]} {(before or after or {})['name']}"
                )
        return Wording("; ".join(phrases))
