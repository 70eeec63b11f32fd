"""A City worker's Traits, abilities, damage track and armor."""

from fractions import Fraction
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox

from haversack.rules.games.city import combat
from haversack.rules.games.city.game import picks
from haversack.rules.games.city.model import GRADES, LAST_RANK, STACKINGS, TRAITS, CityItem, CityRules, Worker
from haversack.rules.gear.stack import how_many
from haversack.rules.values.amounts import number
from haversack.rules.values.fields import Choice, Whole
from haversack.rules.values.names import match
from haversack.rules.values.working import Figure, chance, stated
from haversack.ui.character.skills import SkillList, with_level
from haversack.ui.parts.commands import guarded
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import Combo, same
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.form import Form
from haversack.ui.parts.layout import Label, captioned, card, column, evenly, holding, literal, row
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class WorkerForm(CharacterView[Worker, CityRules, CityItem]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.traits = Form({trait: Whole(trait, 1, 4) for trait in TRAITS}, self._set_trait, across=3)
        self.points, self.picks = Label("", "muted", wrap=True), Label("", "muted", wrap=True)
        grade = Choice("Grade", same(GRADES))
        self.abilities = SkillList("ability", grade, ["Roll", "Chance"], self._set_ability, self._add_ability)
        self.job, self.stacking = self.form_for("crew", "job_grade"), self.form_for("stacking")
        self.track = [QCheckBox() for _ in range(LAST_RANK)]
        for rank, box in enumerate(self.track, 1):
            box.clicked.connect(partial(self._tick, rank))
        self.weapon, self.ways, self.verdict = Combo[str]("Weapon"), Tiles(2), Label("", "muted", wrap=True)
        self.weapon.currentIndexChanged.connect(self._compare)
        self.two = holding(column(self.stacking, captioned("Against", self.weapon), self.ways))
        left = column(card("Traits", self.traits, self.points), card("Abilities", self.abilities, self.picks), None)
        right = column(
            card("Damage track", row(column(*self.track[:3], spacing=0), column(*self.track[3:], spacing=0))),
            card("Two armors", self.two, self.verdict),
            card("City Works Division", self.job),
            None,
        )
        self.setLayout(evenly(left, right, shares=(10, 9)))

    def _set_trait(self, trait: str, dice: int) -> None:
        self.edit(f"Change {trait}", lambda each: replace(each, traits=each.traits | {trait: dice}), typing=True)

    def _set_ability(self, name: str, grade: str | None, trait: str = "") -> None:
        def change(worker: Worker) -> Worker:
            traits = worker.ability_traits | ({name: trait} if trait else {})
            return replace(worker, abilities=with_level(worker.abilities, name, grade), ability_traits=traits)

        self.edit(f"Change {name}", change)

    def _add_ability(self, name: str) -> None:
        add = partial(self._set_ability, name, "Novice")
        if match(name, dict(self.settings.abilities)):
            add()
        else:
            Prompt(self, f"Add {name}", "Add", {"trait": Choice("Its Trait", same(TRAITS))}, {}, add)

    def _tick(self, rank: int) -> None:
        """A rank ticks itself and all below it. Clicking the top tick clears it."""
        with guarded(self):
            self.edit(
                "Change the damage rank", lambda each: replace(each, damage_rank=rank - (rank == each.damage_rank))
            )
        self.refresh()

    def _roll_figures(self, name: str) -> list[Figure]:
        pool = combat.pool(self.character, name, self.settings)
        how = f"The lowest of {pool.dice.value}d12 is {pool.number} or less"
        return [pool.dice._replace(words=pool.words), chance("Chance", pool.chance, how)]

    def refresh(self) -> None:
        worker, rules = self.character, self.settings
        self.traits.sync(worker.traits)
        self.points.setText(
            f"{sum(worker.traits.values())} of {rules.trait_points} points shared out. Each is a d12 to roll."
        )
        self.abilities.show_levels(worker.abilities, self._roll_figures, dict(rules.abilities))
        self.picks.setText(" · ".join(f"{grade} {has} of {most}" for grade, has, most in picks(worker, rules)))
        self.job.sync(worker)
        self.stacking.sync(worker)
        for rank, box in enumerate(self.track, 1):
            box.setText(literal(f"{rank}  {combat.rank_name(rank, rules).capitalize()}"))
            box.setChecked(rank <= worker.damage_rank)
        paired = how_many(worker.inventory.in_use("worn", "armor")) == combat.MOST_ARMORS
        self.two.setVisible(paired)
        if paired:
            weapons = [item.name for item in self.catalog.on_sale if item.kind == "weapon"]
            self.weapon.offer(same(weapons) | {"": "Bare hands"})
            self._compare()
        else:
            self.verdict.setText("Wear exactly two armors, and both ways of stacking them are compared here.")

    def _compare(self) -> None:
        worker, name = self.character, self.weapon.value
        weapon = self.catalog.find(name) if name else combat.bare_hands(self.settings)
        means: dict[str, Fraction] = {way: combat.average_rank(worker, weapon, way) for way in STACKINGS}
        tiles = [
            stated(f"Higher {way.capitalize()}", "-{} on 1-{}".format(*combat.armor(worker, way)), STACKINGS[way])
            for way in STACKINGS
        ]
        tiles += [stated("Rank after a hit, on average", number(mean, 2), f"Exactly {mean}") for mean in means.values()]
        self.ways.show_figures(tiles)
        best = min(means, key=means.__getitem__)
        verdict = f"higher {best.capitalize()} is better" if len(set(means.values())) > 1 else "they are equally good"
        self.verdict.setText(f"Against {weapon.name}, {verdict}.")
