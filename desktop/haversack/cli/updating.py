"""update: merging a file that has come back."""

from argparse import Namespace
from pathlib import Path

from haversack.cli.context import Context
from haversack.exchange import attachments
from haversack.exchange.campaign_file import is_campaign
from haversack.exchange.file_shape import game_of
from haversack.library import merging, sharing
from haversack.library.merging import Merge
from haversack.rules.merging.three_way import Change
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.names import listed, quote


def _merge_for(context: Context, data: Json) -> Merge:
    context.settings(game_of(data))
    if not context.path.exists():
        raise Refused(f"There is no library at {context.path} to update. Add it with: haversack import")
    library, chosen = context.library, context.campaign
    if is_campaign(data):
        shared = sharing.read_bundle(data)
        campaigns = [chosen] if chosen else merging.returning_campaign(library, shared)
        if len(campaigns) != 1:
            raise Refused(
                f"Say which campaign {quote(shared.name)} is for with --campaign, or add it with: haversack import"
            )
        return merging.CampaignMerge(library, campaigns[0], shared)
    found, name = merging.returning_character(library, data, chosen), quote(data.get("name", ""))
    if not found or (chosen and found[0].campaign_id != chosen.id):
        raise Refused(
            f"{chosen.name if chosen else 'The library'} has no {name} to update. Add them with: haversack import"
        )
    if len(found) > 1:
        where = listed(f"{each.name} in {library.campaign(each.campaign_id).name}" for each in found)
        raise Refused(f"It could be {where}. Choose a campaign with --campaign, or delete the spare copy.")
    return merging.CharacterMerge(library, found[0], data)


def _words(change: Change) -> str:
    return f"{change.words}, {change.warning}" if change.warning else change.words


def update(context: Context, given: Namespace) -> int:
    """A PDF with several characters updates all of them, or none."""
    documents = attachments.read_documents(Path(given.file))
    with about(given.file):
        merges = [_merge_for(context, data) for data in documents]
    changes, conflicts, problems, lines, choices = list[str](), list[str](), list[str](), list[str](), []
    for merge in merges:
        lead, asked = (
            f"{merge.name}: " * (len(merges) > 1),
            [each for each in merge.changes if merge.needs_asking(each)],
        )
        taken = [nth for nth, each in enumerate(merge.changes) if given.prefer == "theirs" or each not in asked]
        choices.append(taken)
        changes += (lead + _words(each) for each in merge.changes if not each.is_conflict)
        conflicts += (lead + _words(each) for each in asked)
        problems += (lead + each for each in merge.troubles(taken))
        heading = "shares no history with the file. It differs in" if merge.is_plain else "gets"
        lines.append(f"{merge.name} {heading}:" if merge.changes else f"The file has nothing new for {merge.name}.")
        lines += (f"  {'Both changed: ' * each.is_conflict}{_words(each)}" for each in merge.changes)
    is_stuck = bool(conflicts) and not given.prefer
    if not (is_stuck or given.dry_run):
        with context.library.action("Update"), about(given.file):
            for merge, taken in zip(merges, choices, strict=True):
                merge.apply(taken)
    lines += (f"Problem: {each}" for each in problems)
    if is_stuck:
        lines.append("Nothing was changed. Choose with --prefer mine or --prefer theirs.")
    elif given.dry_run or conflicts:
        lines.append(
            "Nothing was changed."
            if given.dry_run
            else f"Where they differ, {'the file' if given.prefer == 'theirs' else 'the library'} stands."
        )
    answer = {
        "name": listed(each.name for each in merges),
        "changes": changes,
        "conflicts": conflicts,
        "problems": problems,
    }
    context.answer(answer, lines)
    return int(is_stuck)
