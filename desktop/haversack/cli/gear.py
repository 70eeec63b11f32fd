"""price, catalog import and catalog export."""

from argparse import Namespace
from pathlib import Path

from haversack.cli.context import Context, columns, with_working
from haversack.exchange import files, finding, gear_export, gear_list, tables
from haversack.rules.gear.tech import level_on_sale
from haversack.rules.values.amounts import counted, money, number
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import SOURCES, Whole

MOST_FAULTS_SHOWN = 20


def price(context: Context, given: Namespace) -> None:
    game = context.game(given.game)
    settings, item = context.settings(game), context.catalog(game).find(given.item)
    with about("--tech-level"):
        level = Whole("", optional=True).read(given.tech_level or "")
    with about("--lighten"):
        lighten = Whole("", unit=game.unit).read(given.lighten)
    found = game.new_stack(item, settings, level, lighten).figures()
    cost, weight = (
        None if item.cost is None else found.cost.value,
        None if item.weight is None else found.weight.value,
    )
    context.answer(
        {
            "name": item.name,
            "cost": cost,
            "weight": weight,
            "tech_level": level_on_sale(item, level, settings.tech_level),
            "source": item.source,
        },
        [
            f"{item.name} ({SOURCES[item.source].lower()}). {game.describe(item, settings)}",
            *with_working((found.cost, found.weight)),
        ],
    )


def import_catalog(context: Context, given: Namespace) -> None:
    from haversack.library import campaigns, catalogs

    game = context.game(given.game)
    campaign = context.campaign or (campaigns.find_default(context.library, game) if context.path.exists() else None)
    with about(given.file):
        table = tables.read_table(Path(given.file), game)
        with about("--column or --ignore"):
            chosen = (
                finding.chosen_columns(table, game, given.column, given.ignore) if given.column or given.ignore else {}
            )
        layouts, mark = finding.find_tables(table, game, chosen), {"point": ".", "comma": ","}.get(given.decimal)
        if layouts[0].header is None and not given.column and set(layouts[0].columns.values()) == {"name"}:
            raise Refused("It has no headings. Name its columns by number, as in: --column 1=name --column 2=cost")
        preview = gear_list.preview(table, layouts, game, context.catalog(game, campaign), mark=mark)
        if (faults := preview.faults) and not given.skip_faulty:
            more = [f"And {len(faults) - MOST_FAULTS_SHOWN:,} more."] if len(faults) > MOST_FAULTS_SHOWN else []
            if any("decimal mark" in each for each in faults):
                more.append("Say it with --decimal point or --decimal comma.")
            heading = "Nothing was imported. Mend these rows, or leave them out with --skip-faulty:"
            raise Refused("\n  ".join([heading, *faults[:MOST_FAULTS_SHOWN], *more]))
    warnings = [*preview.warnings, *(f"Skipped: {each}" for each in faults)]
    if not given.dry_run:
        with context.library.action("Import"):
            campaign = campaign or campaigns.default_campaign(context.library, game)
            catalogs.put_items(context.library, campaign, preview.changes, "")
    entries, shown = [], [("Name", "Kind", "Cost", game.unit, "")]
    for row in preview.rows:
        if row.item:
            cost, weight = row.given.get("cost"), row.given.get("weight")
            entries.append(
                {"name": row.name, "cost": cost, "weight": weight, "kind": row.item.kind, "status": row.status}
                | {"category": row.item.category, "notes": row.item.notes}
            )
            amounts = ("" if cost is None else money(cost), "" if weight is None else number(weight))
            shown.append((row.name, row.item.kind, *amounts, row.status))
    outcome = f"{preview.summary}. Nothing was changed."
    if campaign and not given.dry_run:
        outcome = f'{preview.summary}. Imported. Other commands use these items with --campaign "{campaign.name}".'
    context.answer(
        {"items": entries, "warnings": warnings},
        [
            *columns(shown, right=[2, 3]),
            *(f"Warning: {each}" for each in warnings),
            outcome,
        ],
    )


def export_catalog(context: Context, given: Namespace) -> None:
    from haversack.library import campaigns

    game = context.game(given.game)
    campaign = context.campaign or (campaigns.find_default(context.library, game) if context.path.exists() else None)
    entries = list(context.catalog(game, campaign).entries.values())
    path = Path(given.output)
    files.write(path, gear_export.as_file(gear_export.catalog_rows(game, entries), path.suffix))
    context.answer({"file": given.output}, [f"Wrote {counted(len(entries), 'item')} to {given.output}."])
