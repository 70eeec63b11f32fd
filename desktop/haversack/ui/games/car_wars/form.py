"""A Car Wars pedestrian's skills and condition."""

from msgspec.structs import replace

from haversack.rules.games.car_wars import arms
from haversack.rules.games.car_wars.model import DP, MARTIAL_ARTS, STATES, CarWarsItem, HouseRules, Pedestrian
from haversack.rules.games.car_wars.skills import HIGHEST_LEVEL, SKILLS, points_spent, skill_points
from haversack.rules.values.fields import Whole
from haversack.rules.values.working import Step, stated, total
from haversack.ui.character.skills import SkillList, with_level
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.layout import card, column, evenly, note
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class PedestrianForm(CharacterView[Pedestrian, HouseRules, CarWarsItem]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        level = Whole("Level", 0, HIGHEST_LEVEL)
        self.skills = SkillList("skill", level, ["Points"], self._set_skill, lambda name: self._set_skill(name, 0))
        self.points, self.state, self.martial = Tiles(3), Tiles(2), note()
        self.form = self.form_for("wounds", "arm_wounds", "prestige")
        skills, condition = (
            card("Skills", self.points, self.skills, self.martial),
            card("Condition", self.state, self.form),
        )
        self.setLayout(evenly(column(skills, None), column(condition, None), shares=(3, 2)))

    def _set_skill(self, name: str, level: int | None) -> None:
        self.edit(
            f"Change {name}", lambda each: replace(each, skills=with_level(each.skills, name, level)), typing=True
        )

    def refresh(self) -> None:
        character, allowed = self.character, self.settings.skill_points
        self.skills.show_levels(character.skills, lambda name: [skill_points(name, character.skills[name])], SKILLS)
        spent = points_spent(character)._replace(label="Points spent")
        start = total("To start with", [Step("Set under House rules", allowed)])
        way = 1 if spent.value <= allowed else -1
        sums = (Step(start.label, way * allowed), Step(spent.label, -way * spent.value))
        self.points.show_figures((spent, start, total("Left" if way > 0 else "Earned since", sums)))
        left = total("DP left", (Step("A pedestrian has", DP), Step("Lost", -character.wounds)))
        state = stated(
            "State", STATES[character.wounds], "1 DP lost: wounded, and -2 to skills", "2: unconscious", "3: dead"
        )
        self.state.show_figures((left._replace(words=f"{left.value} of {DP}"), state))
        attacks, to_hit, damage = arms.martial(character, arms.FISTS)
        words = f"Martial Arts: {attacks} attacks a turn, {to_hit:+} to hit, {damage:+} damage."
        self.martial.say(words if MARTIAL_ARTS in character.skills else "")
        self.form.sync(character)
