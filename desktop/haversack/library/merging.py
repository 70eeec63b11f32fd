"""A file that comes back: whose it is, what it would change, and taking that in."""

from collections.abc import Collection

from msgspec.structs import replace

from haversack.exchange.campaign_file import Bundle
from haversack.exchange.character_file import character_data, read_character, read_lineage
from haversack.exchange.file_shape import game_of
from haversack.library import built_in, campaigns, catalogs, versions
from haversack.library.library import Campaign, Library, Listing
from haversack.library.versions import Past
from haversack.rules.characters.character import Character
from haversack.rules.characters.points import unspent
from haversack.rules.interface.game import Game
from haversack.rules.interface.records import RecordKind
from haversack.rules.merging import three_way
from haversack.rules.merging.campaigns import ITEM, SETTING, CampaignSubject, campaign_facts
from haversack.rules.merging.characters import CharacterSubject, aligned
from haversack.rules.merging.facts import Facts, character_from, digest, facts_of
from haversack.rules.merging.lineage import Lineage, ancestry, version_id
from haversack.rules.merging.three_way import Change, Edits, Subject
from haversack.rules.values import codec
from haversack.rules.values.amounts import money
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import fold


def _arrive(past: Past, lineage: Lineage, facts: Facts) -> str:
    """Note the file's version, and give its id. One that was edited by hand is a version of its own."""
    node, graph, by_hand = lineage.version, dict(lineage.parents), ""
    if digest(facts) != lineage.digest:
        # A second edit of the same file follows the first, or else what they share would count twice.
        earlier = [row.node for row in past.rows if row.by_hand == node]
        node, by_hand = version_id([node], facts, ""), node
        graph[node] = (earlier[-1] if earlier else by_hand,)
    if node not in set(past.states):
        past.add(node, facts, graph | past.graph, by_hand=by_hand)
    return node


class Merge:
    """Nothing is saved until `apply`. A subclass says what the facts are."""

    noun: str

    def __init__(self, library: Library, owner: str, name: str, subject: Subject, lineage: Lineage | None) -> None:
        self.library, self.owner, self.name, self._subject, self._lineage = library, owner, name, subject, lineage
        self.keeps_both: set[int] = set()  # of `changes`, those to be settled so
        self._compare()

    def _present(self) -> Facts:
        raise NotImplementedError

    def _arriving(self, is_plain: bool) -> Facts:
        raise NotImplementedError

    def _save(self, facts: Facts) -> None:
        raise NotImplementedError

    def troubles(self, taken: Collection[int]) -> list[str]:
        """What would be wrong afterwards that isn't now."""
        return []

    def _compare(self) -> None:
        past, mine, subject, base = Past(self.library, self.owner), self._present(), self._subject, None
        self._past, self._mine, self._head, self._node = past, mine, past.mark(mine, "Before a merge"), ""
        if self._lineage:
            self._node = _arrive(past, self._lineage, self._arriving(is_plain=False))
            base = three_way.base_of(subject, past.graph, past.states, [self._head], [self._node])
        self.is_old = self._node in ancestry(past.graph, [self._head])  # all that it has was taken in before
        self.is_plain = base is None and not self.is_old  # they share no history
        self._theirs = mine if self.is_old else self._arriving(self.is_plain)
        self.changes = [] if self.is_old else three_way.changes(subject, base, mine, self._theirs)
        self._quiet = three_way.quiet_edits(subject, base.facts, mine, self._theirs) if base else {}

    def compare_plainly(self) -> None:
        """For a file that is older, or has been merged before."""
        self._lineage = None
        self._compare()

    def both(self, change: Change) -> Edits | None:
        return self._subject.keeping_both(self._mine, change.edits) if change.is_conflict else None

    def needs_asking(self, change: Change) -> bool:
        return self.is_plain or change.is_conflict

    def _is_behind(self) -> bool:
        return self._head in ancestry(self._past.graph, [self._node])

    def result(self, taken: Collection[int]) -> Facts:
        """With those of `changes`. Both libraries put things in the same order."""
        edits: list[Edits] = [self._quiet, *(self.changes[each].edits for each in taken)]
        edits += filter(None, (self.both(self.changes[each]) for each in self.keeps_both))
        is_theirs_first = self._node and not self.is_plain and (self._is_behind() or self._node < self._head)
        return three_way.edited(self._mine, edits, [self._theirs] if is_theirs_first else [])

    def apply(self, taken: Collection[int]) -> None:
        """What is left out counts as seen, and is taken back on the other side when a file goes there."""
        if self.is_old:
            return
        with self.library.action(f"Merge {self.name}"):
            shown = [(each.words, each.is_conflict) for each in self.changes]
            self._compare()
            if shown != [(each.words, each.is_conflict) for each in self.changes]:
                raise Refused(f"{self.name} has just been changed elsewhere. Look over the changes again.")
            self._save(self.result(taken))
            facts, past, parents = self._present(), self._past, (self._head, self._node)
            if not self._node:
                past.mark(facts, "Merged with a file")
            elif self._is_behind() and facts == self._theirs:
                past.join(self._node, facts, {}, "Merged with a file")
            else:
                node = version_id(parents, facts, "")
                past.join(node, facts, {node: tuple(sorted(parents))}, "Merged with a file")
            past.save()


class CharacterMerge(Merge):
    noun = "character"

    def __init__(self, library: Library, listing: Listing, data: codec.Json) -> None:
        self.campaign = campaign = library.campaign(listing.campaign_id)
        self._other = read_character(data, library.catalog(campaign), campaign.settings)
        super().__init__(library, listing.id, listing.name, CharacterSubject(campaign.game), read_lineage(data))

    def _present(self) -> Facts:
        return facts_of(self.library.character(self.owner))

    def _arriving(self, is_plain: bool) -> Facts:
        return facts_of(aligned(self.library.character(self.owner), self._other) if is_plain else self._other)

    def _save(self, facts: Facts) -> None:
        self.library.put_character(self.campaign, character_from(self.campaign.game, facts, self.owner))

    def troubles(self, taken: Collection[int]) -> list[str]:
        def found(facts: Facts) -> list[str]:
            _, _, game, settings = self.campaign
            character = character_from(game, facts, self.owner)
            broken = [each.sentence for each in game.load(character, settings).problems]
            broken += [f"They are {money(-character.money)} in debt."] if character.money < 0 else []
            return broken + (
                ["More points are spent than were earned."]
                if min(unspent(character.points).values(), default=0) < 0
                else []
            )

        before = found(self._mine)
        return [each for each in found(self.result(taken)) if each not in before]


def _shared_kinds(game: Game) -> dict[str, RecordKind]:
    return {kind.name: kind for kind in (game.kit_records, *game.book_records)}


def rules_facts(library: Library, campaign: Campaign) -> Facts:
    kinds = _shared_kinds(campaign.game)
    records = ((name, each) for name, kind in kinds.items() for each in library.records(campaign, kind).values())
    return campaign_facts(campaign.settings, library.catalog(campaign).changes.values(), records)


def bundle_facts(shared: Bundle) -> Facts:
    records = ((each.kind.name, each.value) for each in shared.records if each.kind.name in _shared_kinds(shared.game))
    return campaign_facts(shared.settings, shared.items, records)


class CampaignMerge(Merge):
    """Of its settings, gear, kits and careers. The characters are left alone."""

    noun = "campaign"

    def __init__(self, library: Library, campaign: Campaign, shared: Bundle) -> None:
        self._theirs_whole = bundle_facts(shared)
        super().__init__(
            library,
            campaign.id,
            campaign.name,
            CampaignSubject(campaign.game, built_in.items(campaign.game)),
            shared.lineage,
        )

    def _present(self) -> Facts:
        return rules_facts(self.library, self.library.campaign(self.owner))

    def _arriving(self, is_plain: bool) -> Facts:
        return self._theirs_whole

    def _save(self, facts: Facts) -> None:
        library, (_, name, game, _) = self.library, self.library.campaign(self.owner)
        settings = codec.convert(
            {key[1]: codec.parse(text) for key, text in facts.items() if key[0] == SETTING}, game.settings_type
        )
        campaign, changed = (
            campaigns.save_campaign(library, name, game, settings, self.owner),
            three_way.differing(facts, self._mine),
        )
        items = [key for key in changed if key[0] == ITEM]
        catalogs.put_items(
            library, campaign, [codec.decode(facts[key], game.item_type) for key in items if key in facts], ""
        )
        catalogs.remove_items(library, campaign, [key[1] for key in items if key not in facts])
        for kind in _shared_kinds(game).values():
            ids = {fold(each): key for key, each in library.record_names(campaign, kind).items()}
            for key in (each for each in changed if each[0] == kind.name):
                if key in facts:
                    library.put_record(campaign, kind, codec.decode(facts[key], kind.type), ids.get(key[1]))
                else:
                    library.delete_record(ids[key[1]], "")


def _related(library: Library, lineage: Lineage | None) -> set[str]:
    """Owners that have had one of the file's versions."""
    if lineage is None:
        return set()
    return {row["owner"] for row in library.rows("version", "owner", "node") if row["node"] in lineage.parents}


def returning_character(library: Library, data: codec.Json, campaign: Campaign | None = None) -> list[Listing]:
    """Those it may be: by their id, or else by a shared history, or else by name. `campaign` settles a tie."""
    game, related = game_of(data), _related(library, read_lineage(data))
    roster = [each for each in library.roster() if library.campaign(each.campaign_id).game is game]
    found = [each for each in roster if each.id == data.get("id")] or [each for each in roster if each.id in related]
    found = found or [each for each in roster if fold(each.name) == fold(str(data.get("name", "")))]
    return [each for each in found if campaign and each.campaign_id == campaign.id] or found


def returning_campaign(library: Library, shared: Bundle) -> list[Campaign]:
    """By a shared history, or else by name."""
    own, related = [each for each in library.campaigns() if each.game is shared.game], _related(library, shared.lineage)
    named, found = (
        [each for each in own if fold(each.name) == fold(shared.name)],
        [each for each in own if each.id in related],
    )
    return [each for each in found if each in named] or found or named


def begin_history(library: Library, owner: str, lineage: Lineage | None, arrived: Facts) -> None:
    """For what has just been imported, inside that action."""
    if lineage:
        past = Past(library, owner)
        past.join(_arrive(past, lineage, arrived), arrived, {}, "Imported")
        past.save()


def import_character(
    library: Library, campaign: Campaign, character: Character, lineage: Lineage | None, name: str = ""
) -> str:
    """As a new character, whoever is there already. Gives their id."""
    with library.action(f"Import {name or character.name}"):
        key = campaigns.add_character(library, campaign, replace(character, name=name or character.name))
        begin_history(library, key, lineage, facts_of(character))
    return key


def exported(
    library: Library, game: Game, character: Character, label: str = "Exported", always: bool = False
) -> codec.Json:
    """A saved character's file, which can come back and be merged."""
    return character_data(
        game, character, versions.going_out(library, character.id, facts_of(character), label, always)
    )
