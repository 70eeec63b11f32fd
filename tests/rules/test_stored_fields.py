"""A document leaves out defaults, and is checked when it is imported. So no default may change, and no range narrow.

`samples/fields.json` has each field's default and limits as they were first stored. Add to it, but never change it.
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
STORED = codec.parse((SAMPLES / "fields.json").read_text("utf-8"))


@pytest.mark.parametrize("name", sorted(name for name, kind in KINDS.items() if fields_of(kind)))
def test_a_form_accepts_every_default(name):
    defaults = defaults_of(KINDS[name])
    for key, field in fields_of(KINDS[name]).items():
        if defaults[key] is not NODEFAULT:
            assert field.read(field.show(defaults[key])) == defaults[key], key


@pytest.mark.parametrize("name", STORED)
def test_what_could_be_stored_still_means_the_same(name):
    defaults, fields = defaults_of(KINDS[name]), fields_of(KINDS[name])
    for key, was in STORED[name].items():
        if "default" in was:
            assert codec.encode(defaults[key]) == codec.encode(was["default"]), key
        if "range" in was:
            assert [fields[key].checked(edge) for edge in was["range"]] == was["range"], key
        if "longest" in was:
            assert fields[key].longest >= was["longest"], key
