"""Asking about a repair or a refit."""

from fractions import Fraction

from haversack.rules.characters import workshop
from haversack.rules.gear.stack import Stack
from haversack.rules.gear.tech import tech_levels
from haversack.rules.values.amounts import brief, money
from haversack.rules.values.fields import Field, Number, Whole
from haversack.rules.values.ids import Id
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.view import CharacterView


def ask_repair(view: CharacterView, stack_id: Id) -> None:
    stack = view.character.owned(stack_id)

    def repair(price: Fraction) -> None:
        view.edit(f"Repair {stack.name}", lambda character: workshop.repair(character, stack_id, price))

    if stack.soundness < 1:
        most = stack.item.durability
        words = f"It has lost {min(stack.wear, most)} of {most} DP, and costs {money(stack.unit_cost)} new."
    else:
        words = "It is broken. The referee says what mending it costs."
    fields, start = {"price": Number("Price", unit="$")}, {"price": workshop.repair_price(stack)}
    Prompt(view, f"Repair {stack.name}", "Repair", fields, start, repair, words)


def ask_refit(view: CharacterView, stack_id: Id) -> None:
    stack, highest = view.character.owned(stack_id), view.settings.tech_level
    fields: dict[str, Field] = {}
    if tech_levels(stack.item, highest):
        fields["level"] = Whole("Tech level", 0, max(highest, stack.tech_level or 0))
    if stack.item.lighten_cost is not None:
        fields["lighten"] = Whole("Lightened by", 0, 999, view.game.unit)

    def refit(level: int | None = None, lighten: int = 0) -> None:
        view.edit(f"Refit {stack.name}", lambda character: workshop.refit(character, stack_id, level, lighten, highest))

    def outcome(level: int | None = None, lighten: int = 0) -> str:
        now: Stack = view.character.owned(stack_id)
        after = workshop.refitted(now, level, lighten, highest)
        extra = after.unit_cost - now.unit_cost
        paid = f"You get {money(-extra)} back" if extra < 0 else f"It costs {money(extra)}"
        return f"{paid}, and it will weigh {brief(after.weight)} {view.game.unit}."

    start = {"level": stack.item.tech_level if stack.tech_level is None else stack.tech_level, "lighten": stack.lighten}
    Prompt(view, f"Refit {stack.name}", "Refit", fields, start, refit, stack.described, outcome)
