"""A fight without a library or a window."""

from haversack.rules.chance.throws import TypedDice
from haversack.rules.fighting.fight import Fight


class Table:
    def __init__(self, game, *characters, ties=()):
        self.game, self.rules, self.settings = game, game.fights, game.settings_type()
        fighters = (self.rules.fighter_type(id=n, character=each) for n, each in enumerate(characters, 1))
        self.fight = Fight(name="Test", fighters=tuple(fighters))
        self.next(*ties)

    def next(self, *faces):
        self.fight = self.rules.next_turn(self.fight, self.settings, TypedDice(faces))

    def attack(self, one, two, *faces, **options):
        sides = self.fight, self.fight.fighter(one), self.fight.fighter(two)
        attack = self.rules.prepared(*sides, self.game.attack_type(**options), self.settings)
        dice = TypedDice(faces)
        self.fight = self.rules.attack(*sides, attack, self.settings, dice)
        return " ".join(dice.lines)

    def do(self, who, label, *faces):
        moves = self.rules.moves(self.fight, self.fight.fighter(who), self.settings)
        self.fight = next(move for move in moves if label in move.label).do(self.fight, TypedDice(faces))

    def row(self, who):
        return " | ".join(self.rules.row(self.fight, self.fight.fighter(who), self.settings))
