"""What each Car Wars skill is for."""

from haversack.rules.games.car_wars.model import BLADES, HANDGUNNER, MARTIAL_ARTS, Pedestrian
from haversack.rules.games.car_wars.skills import martial_arts
from haversack.rules.interface.glance import SkillHelp

_DOES = {
    "Acrobatics": "Leaping, tumbling and keeping your feet",
    "Archery": "Bows and crossbows",
    "Area Knowledge": "Knowing your home ground",
    BLADES: "Knives, swords, axes, clubs and spears",
    "Body Building": "Lifting and forcing things",
    "Climbing": "Walls, fences and ropes",
    "Communications": "Radios and jamming",
    "Computer Tech": "Using and breaking into computers",
    "Cyclist": "Riding motorcycles and trikes",
    "Driver": "Driving cars and vans",
    "Explosives": "Setting and disarming charges",
    "Fast-Talk": "Talking your way past people",
    "Gunner": "Firing a vehicle's weapons",
    HANDGUNNER: "Hand-held guns and grenades",
    "Luck": "Things going your way",
    MARTIAL_ARTS: "Bare hands and nunchaku",
    "Mechanic": "Repairing vehicles and weapons",
    "Paramedic": "Treating the wounded",
    "Running": "Covering ground on foot",
    "Security": "Locks and alarms",
    "Stealth": "Moving unseen and unheard",
    "Streetwise": "Finding people and goods in town",
    "Survival": "Living off the land",
    "Swimming": "Getting about in water",
    "Theft": "Picking pockets and stealing",
    "Trucker": "Driving trucks and buses",
}


def skill_help(character: Pedestrian, skill: str) -> SkillHelp:
    level = character.skills.get(skill, 0)
    attacks, to_hit, damage = martial_arts(level)
    bonus = f"{level:+}" if level else "Spares you the -2"
    changes = {
        BLADES: f"{bonus} to hit, parry and initiative",
        HANDGUNNER: f"{bonus} to hit",
        MARTIAL_ARTS: f"{attacks} attacks a turn, {to_hit:+} to hit, {damage:+} damage",
        "Running": f"{level:+} move" if level else "+1 move for each level",
    }
    return SkillHelp(_DOES.get(skill, "A skill of your own"), changes.get(skill, ""))
