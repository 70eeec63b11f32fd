"""Who and what can own things in a campaign, for lists to choose from."""

from haversack.library import stores
from haversack.ui.view import CampaignView


def people(view: CampaignView) -> dict[str, str]:
    return {each.id: each.name for each in view.session.party(view.campaign)}


def holds(view: CampaignView) -> dict[str, str]:
    """The stashes and vehicles."""
    return {each.id: each.name for each in stores.stores(view.session.library, view.campaign)}
