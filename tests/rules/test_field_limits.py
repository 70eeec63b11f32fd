"""What was saved is checked again when it is imported, so a field's limits may widen but never narrow.

`samples/field-limits.json` has each number's range and each text's length, as they have been allowed so far.
"""

import pytest
from msgspec import NODEFAULT

from haversack.rules.games.registry import all_games
from haversack.rules.values import codec
from haversack.rules.values.fields import Value, defaults_of, fields_of
from tests.cast import SAMPLES


def kinds_of(base):
    return {kind for each in base.__subclasses__() for kind in (each, *kinds_of(each))}


all_games()  # their kinds exist only once they are imported
KINDS = {kind.__name__: kind for kind in kinds_of(Value)}
STORED = codec.parse((SAMPLES / "field-limits.json").read_text("utf-8"))


@pytest.mark.parametrize("name", sorted(name for name, kind in KINDS.items() if fields_of(kind)))
def test_a_form_accepts_every_default(name):
    defaults = defaults_of(KINDS[name])
    for key, field in fields_of(KINDS[name]).items():
        if defaults[key] is not NODEFAULT:
            assert field.read(field.show(defaults[key])) == defaults[key], key


@pytest.mark.parametrize("name", STORED)
def test_whatever_could_be_saved_is_still_accepted(name):
    fields = fields_of(KINDS[name])
    for key, limit in STORED[name].items():
        edges = limit if isinstance(limit, list) else ["x" * limit]
        assert [fields[key].checked(edge) for edge in edges] == edges, key
