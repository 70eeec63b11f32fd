"""Reading what the rules hand to the window and the printer."""

from haversack.rules.values.blocks import Beside, Prose, Table


def flat(blocks):
    for block in blocks:
        yield from flat([*block.left, *block.right]) if isinstance(block, Beside) else [block]


def rows(blocks, title):
    """Of the one table whose title starts so."""
    (table,) = (each for each in flat(blocks) if isinstance(each, Table) and each.title.startswith(title))
    assert {len(row) for row in table.rows} <= {len(table.columns)}
    return [tuple(row) for row in table.rows]


def prose(blocks):
    return "\n".join(each.text for each in flat(blocks) if isinstance(each, Prose))


def figures(holder):
    """Of a load or of odds, by label."""
    return {figure.label: figure for figure in holder.figures}


def texts(holder):
    return {figure.label: figure.text for figure in holder.figures}
