"""Importing a gear list: its columns, and which rows are new, changed or faulty, before anything changes."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from haversack.exchange import finding, gear_export, gear_list, tables
from haversack.exchange.finding import Layout
from haversack.exchange.gear_list import FAULTY, SKIPPED, Line, Preview
from haversack.exchange.grid import MOST_ROWS, Grid, cell_at, shown
from haversack.library import catalogs
from haversack.rules.characters import trade
from haversack.rules.values.amounts import counted, money, number
from haversack.rules.values.errors import Progress, Refused
from haversack.rules.values.fields import Choice, Field, Text, Whole, fields_of
from haversack.rules.values.names import sentence
from haversack.ui.look.colours import Colour
from haversack.ui.parts.commands import Button, Command, guarded
from haversack.ui.parts.dialogs import Dialog, Prompt
from haversack.ui.parts.editors import Combo
from haversack.ui.parts.form import Form
from haversack.ui.parts.job import Job
from haversack.ui.parts.layout import Label, Transcript, clear, column, evenly, holding, row, scrolling
from haversack.ui.parts.layout import Line as OneLine
from haversack.ui.parts.progress import showing_progress
from haversack.ui.parts.row_contents import Col, Look
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session

_MARKS = {None: "Work it out", ".": "Point: 1,250.50", ",": "Comma: 1.250,50"}
_SHADES: dict[str, Colour] = {FAULTY: "harm", SKIPPED: "muted", gear_list.SAME: "muted"}


def _amount(line: Line, name: str, show: Callable[[Fraction], str]) -> str:
    return "" if line.given.get(name) is None else str(show(line.given[name]))


class Importer(Dialog):
    help_topic = "own-gear.md"

    def __init__(self, parent: QWidget, session: Session, name: str, content: bytes) -> None:
        assert session.campaign
        super().__init__(parent, f"Import {name} into {session.campaign.name}", (1080, 660))
        self.session, self.campaign, self.game, self.name = session, session.campaign, session.campaign.game, name
        self._content = content
        self.again = Command(self, "Read it again", self._read)
        self.grid: Grid | None = None
        self.preview: Preview | None = None
        self.skipped: set[int] = set()
        self.choosers: list[Combo[str]] = []
        self.layouts: list[Layout] = []
        self.which = Combo[int]("Table")
        self.which.activated.connect(self._show_table)
        fields: dict[str, Field] = {
            "header": Whole("Headings are in row", 0, MOST_ROWS, help="0 if there are none."),
            "mark": Choice("Decimal mark", _MARKS),
        }
        self.form, self._columns = Form(fields), column(spacing=3)
        self.form.editors["header"].edited.connect(self._header_changed)
        self.form.editors["mark"].edited.connect(self._look_over)
        columns: list[Col[Line]] = [
            Col("Row", lambda line: line.place, 5, True),
            Col("Result", lambda line: sentence(line.status), 10),
            Col("Name", lambda line: line.name, 20),
            Col("Cost", lambda line: _amount(line, "cost", money), 8, True),
            Col(self.game.unit, lambda line: _amount(line, "weight", number), 6, True),
            Col("Details", self._details),
        ]
        self.rows = Rows(
            "Rows", columns, lambda line: line.index, lambda line: Look(_SHADES.get(line.status, "text")), many=True
        )
        self.rows.chosen.connect(self._follow)
        self.faulty = QCheckBox("Only faulty rows")
        self.faulty.toggled.connect(self._list)
        self.summary, self.warnings = Label("Reading…", "heading"), Transcript("Warnings")
        self.warnings.setFixedHeight(5 * self.fontMetrics().height())
        self.job = Job(self._finished)
        self.job.failed.connect(self._failed)
        self.mend = Command(self, "Mend the row…", self._mend)
        self.skip = Command(self, "Skip", self._skip)
        self.skip_faulty = Command(self, "Skip all faulty", self._skip_faulty)
        self.ok = Command(self, "Import", self._import)
        self.rows.opened.connect(self.mend.trigger)
        tools = row(*map(Button, (self.mend, self.skip, self.skip_faulty)), None, self.faulty)
        left = column(self.which, self.form, Label("Columns", "heading"), (scrolling(column(self._columns, None)), 1))
        right = column(self.summary, (self.rows, 1), tools, self.warnings)
        body = evenly(left, right, shares=(3, 8))
        self.lay_out((body, 1), self.job, buttons=(Button(self.again), None), ok=Button(self.ok, "primary"))
        self.warnings.hide()
        self.which.hide()
        self.form.setEnabled(False)
        self._follow()
        self._read()
        self.open()

    def _read(self) -> None:
        content, game = self._content, self.game
        if self.grid:
            self._look_over()
        else:
            self.job.start(lambda progress: tables.from_bytes(content, game))

    def _details(self, line: Line) -> str:
        if line.faults or line.remark:
            return " ".join(map(sentence, line.faults or [line.remark]))
        return (
            f"{self.game.category(line.item)}. {self.game.describe(line.item, self.campaign.settings)}"
            if line.item
            else ""
        )

    def _finished(self, result: Grid | Preview) -> None:
        if isinstance(result, Preview):
            self.preview = result
            self.summary.setText(sentence(result.summary))
            unheaded = ["It has no headings. Check on the left what each column is."] * (self._layout.header is None)
            words = "\n".join((*unheaded, *(result.faults[:20] if len(self._faults()) > 3 else ()), *result.warnings))
            self.warnings.show_text(words)
            self.warnings.setVisible(bool(words))
            self._list()
            return
        self.grid = result
        self.layouts = finding.find_tables(result, self.game)
        self.which.offer(
            {nth: f"Table {nth + 1}, from row {result.place(each.top)}" for nth, each in enumerate(self.layouts)}
        )
        self.which.setCurrentIndex(0)
        self.which.setVisible(len(self.layouts) > 1)
        self.form.setEnabled(True)
        self._show_table()
        self._look_over()
        if gear_export.is_inventory(result) and self.session.character:
            words = f"This is a character's inventory. Add it to the gear of {self.session.character.name}, free?"
            Prompt(
                self,
                "An inventory",
                "Add to the gear",
                {},
                {},
                self._add_gear,
                f"{words} Cancel to read it as a catalog.",
            )

    def _failed(self, words: str) -> None:
        self.summary.setText("Nothing can be imported yet")
        self.problem.say(sentence(words))
        self._list()

    @property
    def _layout(self) -> Layout:
        return self.layouts[self.which.require()]

    def _titles(self, layout: Layout) -> list[str]:
        assert self.grid
        return list(map(layout.title, range(max(map(len, self.grid.rows[layout.top : layout.end]), default=0))))

    def _show_table(self) -> None:
        assert self.grid
        layout = self._layout
        self.form.set({"header": 0 if layout.header is None else self.grid.origin(layout.header)[1]})
        options = {"": "(not used)"} | {name: field.label for name, field in fields_of(self.game.item_type).items()}
        example = next((row for row in self.grid.rows[layout.start : layout.end] if len(row) > 1), [])
        clear(self._columns)
        self.choosers = [Combo(title, options | finding.PARTS) for title in self._titles(layout)]
        for place, chooser in enumerate(self.choosers):
            chooser.choose(layout.columns.get(place, ""))
            chooser.currentIndexChanged.connect(partial(self._column_changed, chooser))
            words = (
                layout.title(place)
                if cell_at(layout.headings, place)
                else f"{place + 1}: {shown(cell_at(example, place))}"
            )
            self._columns.addWidget(holding(evenly(column(OneLine(words)), column(chooser))))

    def _header_changed(self) -> None:
        assert self.grid
        with guarded(self):
            nth, layout, count = self.which.require(), self._layout, self.form.values()["header"]
            first = self.layouts[nth - 1].end if nth else 0
            header = next((index for index in range(first, layout.end) if self.grid.origin(index)[1] == count), None)
            if count and header is None:
                raise Refused(f"This table has no row {count}.")
            self.layouts[nth] = finding.table_at(self.grid, header if count else None, first, layout.end, self.game)
            self._show_table()
            self._look_over()

    def _column_changed(self, changed: Combo[str], index: int) -> None:
        for chooser in self.choosers:
            if (
                chooser is not changed
                and changed.value not in ("", *finding.SEVERAL)
                and chooser.value == changed.value
            ):
                chooser.choose("")
        columns = {place: chooser.value for place, chooser in enumerate(self.choosers) if chooser.value}
        self.layouts[self.which.require()] = self._layout._replace(columns=columns, warnings=())
        self._look_over()

    def _look_over(self) -> None:
        with guarded(self):
            grid, layouts, game, skipped = self.grid, list(self.layouts), self.game, set(self.skipped)
            catalog, mark = self.session.library.catalog(self.campaign), self.form.values(["mark"])["mark"]

            def work(progress: Progress) -> Preview:
                assert grid
                return gear_list.preview(grid, layouts, game, catalog, skipped, mark, progress)

            self.preview = None
            self.problem.say("")
            self._follow()
            self.job.start(work)

    def _faults(self) -> list[Line]:
        return [line for line in self.preview.rows if line.status == FAULTY] if self.preview else []

    def _list(self) -> None:
        self.rows.show_items(self._faults() if self.faulty.isChecked() or not self.preview else self.preview.rows)
        if not self.rows.current and (faults := self._faults()):
            self.rows.select(faults[0].index)
        self._follow()

    def _follow(self) -> None:
        chosen, faults = self.rows.selected if self.preview else [], len(self._faults())
        self.mend.unless("" if len(chosen) == 1 else "Select one row first.")
        self.skip.unless("" if chosen else "Select a row first.")
        self.skip.setText("Keep" if chosen and all(line.index in self.skipped for line in chosen) else "Skip")
        self.again.unless("It has been read." if self.preview else "")
        self.skip_faulty.unless("" if faults else "No row is faulty.")
        changes = len(self.preview.changes) if self.preview else 0
        self.ok.setText(f"Import {counted(changes, 'item')}" if changes else "Import")
        if faults:
            self.ok.unless(f"Mend or skip the {counted(faults, 'faulty row')} first.")
        elif not self.preview:
            self.ok.unless("The file hasn't been read.")
        else:
            self.ok.unless("" if changes else "Nothing here is new or changed.")
        if self.preview:
            self.problem.say(" ".join(f"Row {line.place}, {fault}" for line in chosen[:1] for fault in line.faults))

    def _skip(self) -> None:
        chosen = {line.index for line in self.rows.selected}
        self.skipped = self.skipped - chosen if chosen <= self.skipped else self.skipped | chosen
        self._look_over()

    def _skip_faulty(self) -> None:
        self.skipped |= {line.index for line in self._faults()}
        self._look_over()

    def _mend(self) -> None:
        assert self.grid
        line, grid = self.rows.require(), self.grid
        cells = dict(enumerate(grid.rows[line.index]))
        layout = next(each for each in self.layouts if each.start <= line.index < each.end)
        fields = {
            str(n): Text(title, 20_000)
            for n, title in enumerate(self._titles(layout))
            if n in layout.columns or cells.get(n)
        }
        start = {name: " ".join(shown(cells.get(int(name), "")).split()) for name in fields}

        def mend(**typed: str) -> None:
            cells.update({int(name): text for name, text in typed.items() if text != start[name]})
            last = max((place for place, text in cells.items() if text != ""), default=-1)
            mended = [cells.get(place, "") for place in range(last + 1)]
            self.grid = grid._replace(rows=[*grid.rows[: line.index], mended, *grid.rows[line.index + 1 :]])
            self._look_over()

        Prompt(self, f"Row {line.place}", "Mend", fields, start, mend, " ".join(map(sentence, line.faults)))

    def _import(self) -> None:
        assert self.preview
        changes = self.preview.changes
        label = f"Import {counted(len(changes), 'item')} from {self.name}"
        with self.session.changing() as library, showing_progress(self, "Adding the items…") as progress:
            catalogs.put_items(library, self.campaign, changes, label, progress)
        self.accept()

    def _add_gear(self) -> None:
        assert self.grid
        gear = gear_export.read_inventory(self.grid, self.game, self.session.library.catalog(self.campaign))
        with self.session.changing() as library:
            receive = partial(trade.receive_all, gear=gear, source=self.name)
            library.edit(self.session.character_id, f"Import gear from {self.name}", receive)
        self.accept()
