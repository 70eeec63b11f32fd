"""A Twilight: 2000 character: attributes, skills, career, wounds and record."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from msgspec.structs import replace

from haversack.library import fights
from haversack.rules.chance.throws import SeededDice, Thrower
from haversack.rules.games.twilight import body, creation, unarmed
from haversack.rules.games.twilight.model import ATTRIBUTES, LOCATIONS, RefereeRules, Soldier, TwilightItem
from haversack.rules.games.twilight.skills import HIGHEST, SKILLS, asset, attribute_of, points_to_rise
from haversack.rules.values.fields import Choice, Whole
from haversack.rules.values.working import Figure, stated
from haversack.ui.character.skills import SkillList, with_level
from haversack.ui.games.twilight.career import Career
from haversack.ui.parts.charts import BodyDiagram
from haversack.ui.parts.commands import Button, Command, button
from haversack.ui.parts.dialogs import Prompt, tell
from haversack.ui.parts.editors import same
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.form import Form
from haversack.ui.parts.layout import Label, card, column, evenly, row
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class SoldierForm(CharacterView[Soldier, RefereeRules, TwilightItem]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.attributes = Form({name: Whole(name, 1, 10) for name in ATTRIBUTES}, partial(self._set, "attributes"), 6)
        self.points, self.derived = Label("", "muted", wrap=True), Tiles(4)
        level = Whole("Level", 0, HIGHEST)
        self.skills = SkillList("skill", level, ["Asset", "Exp."], partial(self._set, "skills"), self._add_skill)
        self.diagram = BodyDiagram()
        paired = (*LOCATIONS[:2], *LOCATIONS[3:], LOCATIONS[2])
        self.damage = Form({at: Whole(at.capitalize(), 0, 999) for at in paired}, partial(self._set, "damage"), 2)
        self.condition = self.form_for("stun", "fatigue", "rads", "knocked_out", across=2)
        self.record = self.form_for("rank", "nationality", "sex", "service", "initiative", "contacts")
        self.end_match = Command(self, "End the unarmed match", lambda: self.edit("End the match", unarmed.end_match))
        self.original = Command(self, "Original…", lambda: tell(self, "The original sheet", self.character.original))
        rolling = button(
            self, "Roll attributes", partial(self._roll, "attributes", creation.roll_attributes), hint="2d6-2 each"
        )
        convert = button(self, "Convert a sheet…", self._convert, hint="From the first edition, 2.0 or 2.2")
        making = row((self.points, 1), rolling, convert, Button(self.original))
        initiative = button(self, "Roll initiative", partial(self._roll, "initiative", creation.roll_initiative))
        left = column(card("Skills", self.skills), Career(session), card("Record", self.record, initiative), None)
        right = column(
            card("Wounds", self.diagram, self.damage, self.condition, Button(self.end_match)),
            None,
        )
        self.setLayout(
            column(card("Attributes", self.attributes, making, self.derived), evenly(left, right, shares=(11, 10)))
        )

    def _set(self, table: Literal["attributes", "skills", "damage"], name: str, level: int | None) -> None:
        def change(soldier: Soldier) -> Soldier:
            return replace(soldier, **{table: with_level(getattr(soldier, table), name, level)})

        self.edit(f"Change {name}", change, typing=True)

    def _add_skill(self, name: str) -> None:
        def add(attribute: str) -> None:
            def change(soldier: Soldier) -> Soldier:
                own = soldier.skill_attributes | {name: attribute}
                return replace(soldier, skills=soldier.skills | {name: 0}, skill_attributes=own)

            self.edit(f"Add {name}", change)

        if name in SKILLS:
            self._set("skills", name, 0)
        else:
            Prompt(self, f"Add {name}", "Add", {"attribute": Choice("Its attribute", same(ATTRIBUTES))}, {}, add)

    def _roll(self, what: str, roll: Callable[[Soldier, Thrower], Soldier]) -> None:
        dice = SeededDice()
        with self.session.changing() as library, library.action(f"Roll {what}"):
            self.edit("", lambda soldier: roll(soldier, dice))
            fights.record_roll(library, self.campaign, dice)

    def _convert(self) -> None:
        from haversack.ui.games.twilight.conversion import Conversion

        Conversion(self)

    def _skill_figures(self, name: str) -> list[Figure]:
        soldier = self.character
        worth, points = asset(soldier, name), soldier.experience.get(name, 0)
        needed = points_to_rise(soldier.skills[name], self.settings)
        return [
            worth._replace(words=f"{worth.value} ({attribute_of(soldier, name)})"),
            stated("Experience", f"{points}/{needed}", f"The level rises by itself at {needed} points"),
        ]

    def refresh(self) -> None:
        soldier, rules = self.character, self.settings
        self.attributes.sync(soldier.attributes)
        spent = sum(soldier.attributes.values())
        self.points.setText(
            f"Rolled: {spent} in all" if soldier.rolled else f"{spent} of {rules.attribute_points} points"
        )
        self.derived.show_figures(body.derived(soldier, rules))
        self.skills.show_levels(soldier.skills, self._skill_figures, SKILLS)
        self.diagram.show_diagram(body.diagram(soldier, rules))
        self.damage.sync(dict.fromkeys(LOCATIONS, 0) | soldier.damage)
        self.condition.sync(soldier)
        self.record.sync(soldier)
        self.end_match.unless("" if soldier.stun or soldier.knocked_out else "There is no stun to clear.")
        self.original.unless("" if soldier.original else "This character wasn't converted from another edition.")
