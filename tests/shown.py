"""Reading what the rules hand to the window and the printer."""

from haversack.rules.reports.sheet import flat
from haversack.rules.values.tables import Prose, Table, cell_words


def rows(blocks, title):
    """Of the one table whose title starts so."""
    (table,) = (each for each in flat(blocks) if isinstance(each, Table) and each.title.startswith(title))
    assert {len(row) for row in table.rows} <= {len(table.columns)}
    return [tuple(row) for row in table.rows]


def words(blocks, title):
    return [tuple(map(cell_words, row)) for row in rows(blocks, title)]


def prose(blocks):
    return "\n".join(each.text for each in flat(blocks) if isinstance(each, Prose))


def figures(holder):
    """Of a load or of odds, by label."""
    return {figure.label: figure for figure in holder.figures}


def texts(holder):
    return {figure.label: figure.text for figure in holder.figures}
