"""Always in view beside a character: money, load, and each broken rule."""

from haversack.rules.values.amounts import money
from haversack.rules.values.working import Figure, Step
from haversack.ui.parts.charts import LoadGauge
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.layout import Label, column, note, scrolling
from haversack.ui.session import Session
from haversack.ui.view import CharacterView

RECENT = 8  # ledger entries in the money's working


class LoadPanel(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.purse, self.figures, self.gauge = Tiles(2), Tiles(2), LoadGauge()
        self.heading = Label("", "heading")
        self.problems, self.notes = note("problem"), note()
        pieces = (self.purse, self.heading, self.gauge, self.figures, self.problems, self.notes)
        self.setLayout(column(scrolling(column(*pieces, None))))
        self.setFixedWidth(max(212, self.fontMetrics().height() * 14))

    def refresh(self) -> None:
        load, ledger, balance = self.session.load, self.character.ledger.lines, self.character.money
        recent = [Step(entry.what, entry.amount) for entry in ledger[-RECENT:]]
        if len(ledger) > RECENT:
            recent.insert(0, Step("Brought forward", balance - sum(entry.amount for entry in ledger[-RECENT:])))
        self.purse.show_figures((Figure("Money", balance, tuple(recent), money), load.cost))
        self.heading.setText(f"Load: {load.gauge.caption.lower()}" if load.gauge else "Load")
        self.gauge.show_gauge(load.gauge)
        self.figures.show_figures((load.weight, *load.figures))
        self.problems.say("\n\n".join(f"⚠ {problem.sentence}" for problem in load.problems))
        self.notes.say("\n\n".join(load.notes if load.problems else ("✓ No rule is broken.", *load.notes)))
