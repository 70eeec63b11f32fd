"""The latest part of a fight's log."""

from collections.abc import Iterable
from itertools import islice

from haversack.library import logs
from haversack.library.library import Library
from haversack.rules.fighting.log import Step
from haversack.rules.interface.records import FIGHT_LOG
from haversack.ui.parts.layout import Transcript

SHOWN = 200  # steps, when a fight is opened
_MOST_ADDED = 10  # new steps that are added to what is there; with more, the log is read afresh


def _text(steps: Iterable[Step]) -> str:
    """Each step that threw dice ends a paragraph."""
    return "\n".join("\n".join(step.lines) + ("\n" if step.origin else "") for step in steps)


def whole_log(library: Library, fight_id: str, name: str) -> str:
    return f"{name}\n\n{_text(logs.all_entries(library, fight_id, FIGHT_LOG))}".rstrip()


class FightLog(Transcript):
    """A move adds only its own lines, so it costs the same however long the fight has been."""

    def __init__(self) -> None:
        super().__init__("The fight's log", "The log of the fight is kept here.")
        self.setUndoRedoEnabled(False)
        self._last_id = ""

    def follow(self, library: Library, fight_id: str) -> None:
        newest = logs.newest_entries(library, fight_id, FIGHT_LOG)
        added: list[Step] = []
        for entry in islice(newest, _MOST_ADDED):
            if entry.id == self._last_id:
                if not added:
                    return
                self.appendPlainText(_text(reversed(added)))
                break
            added.append(entry.value)
        else:
            steps = [entry.value for entry in islice(newest, SHOWN + 1)]
            earlier = "The earlier steps are in More ▸ Copy the log.\n\n" if len(steps) > SHOWN else ""
            self.setPlainText(earlier + _text(reversed(steps[:SHOWN])))
        self._last_id = newest[0].id if added else ""
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self.moveCursor(self.textCursor().MoveOperation.End)
