from contextlib import suppress
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haversack.rules.chance.dice import D6, Dice, read_chart, read_dice
from haversack.rules.values.amounts import (
    Ambiguous,
    money,
    number,
    percent,
    plain,
    read_money,
    read_number,
    read_weight,
)
from haversack.rules.values.errors import Refused


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,250.50", F(2501, 2)),
        ("1.250,50", F(2501, 2)),
        ("1 250", 1250),
        ("3 1/2", F(7, 2)),
        ("3½", F(7, 2)),
        (",5", F(1, 2)),
        ("1e3", 1000),
        ("−2", -2),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert read_number(text, None) == value


@pytest.mark.parametrize(
    "text", ["", "lots", "1,2,3", "1/0", "10-20", "300/20", "1e999999999", "nan", "2²", "1..2", "9" * 90]
)
def test_bad_text_is_never_a_number(text):
    with pytest.raises(Refused):
        read_number(text)


def test_an_open_decimal_mark_is_not_guessed():
    with pytest.raises(Ambiguous, match=r"1\.25 or 1250"):
        read_number("1,250", None)
    assert (read_number("1,250", "."), read_number("1,250", ",")) == (1250, F(5, 4))


def test_units_convert_exactly():
    assert read_weight("1 lb", "kg") == F("0.45359237")
    assert read_weight("1 lb 4 oz", "lb") == F(5, 4)
    assert read_money("2 gp 5 sp") == F(5, 2)
    assert read_money("12,50 €") == F(25, 2)


@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["${}", "{} USD", "{}"]))
def test_any_style_of_price_reads_right(cents, marks, dress):
    text = f"{cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", marks))
    assert read_money(dress.format(text), None) == F(cents, 100)


@given(
    st.fractions(0, 10**6, max_denominator=1000),
    st.sampled_from([("kg", 1), ("g", F(1, 1000)), ("lbs", F("0.45359237"))]),
)
def test_any_weight_reads_right(amount, unit):
    assert read_weight(f"{plain(amount)} {unit[0]}", "kg") == amount * unit[1]


@given(st.text("0123456789.,/ -+e$½dlbkgoz", max_size=12) | st.text(max_size=8))
def test_a_reader_gives_a_value_that_reads_back_or_a_refusal(text):
    for read in (read_number, read_money, lambda each: read_weight(each, "lb")):
        value = None
        with suppress(Refused):
            value = read(text)
        assert value is None or isinstance(value, F)
    dice = None
    with suppress(Refused):
        dice = read_dice(text)
    assert dice is None or read_dice(str(dice)) == dice


@given(
    st.integers(1, 20),
    st.sampled_from([4, 6, 10, 20]),
    st.integers(-9, 9),
    st.sampled_from(["{}d{}{:+}", " {}D{} {:+} "]),
)
def test_any_dice_read_right(count, sides, bonus, style):
    assert read_dice(style.format(count, sides, bonus)) == Dice(count, sides, bonus)


def test_short_dice_and_vast_dice():
    assert read_dice("1d-2") == read_dice("1d6–2") == Dice(1, 6, -2)
    with pytest.raises(Refused, match="at most 60 dice"):
        read_dice("999999d6")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1-2: a; 4-6: b", "gap: no row covers 3"),
        ("1-4: a; 3-6: b", "overlap: two rows cover 3-4"),
        ("1-7: a", "doesn't fit"),
    ],
)
def test_a_chart_covers_each_roll_once(text, cause):
    with pytest.raises(Refused, match=cause):
        read_chart(text, D6)


def test_rounding_is_always_owned_up_to():
    assert (money(F(25, 2)), money(-1250), number(F(1, 3))) == ("$12.50", "-$1,250", "≈0.333")
    assert [percent(F(each)) for each in ("7/12", "9997/10000", "1/10000000", 1)] == [
        "58.3%",
        "99.97%",
        "<0.001%",
        "100%",
    ]
