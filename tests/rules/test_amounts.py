from contextlib import suppress
from decimal import Decimal
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haversack.rules.chance.dice import D6, Dice, read_chart, read_dice
from haversack.rules.values import amounts
from haversack.rules.values.amounts import (
    Ambiguous,
    as_decimal,
    exact,
    in_coins,
    money,
    number,
    percent,
    plain,
    read_money,
    read_number,
    read_weight,
    signed,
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


@pytest.mark.parametrize(
    ("text", "value"),
    [("-3 1/2", F(-7, 2)), ("+ 7/2", F(7, 2)), ("2/4", F(1, 2)), ("3/3", 1), ("1.25", F(5, 4)), ("-1,5", F(-3, 2))],
)
def test_signs_and_fractions(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("text", "mark", "cause"),
    [
        ("6/4", ".", "two numbers"),
        ("1.5", ",", "decimal mark"),
        ("1,5", ".", "decimal mark"),
        ("x", ".", "isn't a number"),
        ("1e-0001", ".", "finely divided"),
        ("0" * 81, ".", "too long"),
        ("1" + "0" * 16 + " 1/2", ".", "larger than"),
    ],
)
def test_a_strict_reading_says_what_is_wrong(text, mark, cause):
    with pytest.raises(Refused, match=cause):
        read_number(text, mark, strict=True)


def test_the_largest_and_finest_numbers():
    for fits in (10**15, -(10**15), Decimal("1e15"), Decimal("1e-40")):
        assert exact(fits) == F(fits)
    for beyond in (10**15 + 1, -(10**15) - 1, Decimal("0e16"), Decimal("1e-41"), Decimal("nan")):
        with pytest.raises(Refused):
            exact(beyond)
    assert (as_decimal(F(1, 2**40)), as_decimal(F(1, 2**41))) == (Decimal(2.0**-40), None)
    assert [read_number("0" * 79 + "7"), read_number("1e-10"), read_number("1,5", ",", True)] == [7, F(1, 10**10), 1.5]
    assert (read_weight("7 kg".rjust(80), "kg"), read_money("7 gp".rjust(80))) == (7, 7)


def test_every_unit_and_coin():
    assert [read_weight(text, "lb") for text in ("3 tons", "8 oz", "3")] == [6000, F(1, 2), 3]
    assert [read_weight(text, "kg", written="g") for text in ("3 tonnes", "250")] == [3000, F(1, 4)]
    assert [read_money(f"3 {coin}p") for coin in "pgesc"] == [30, 3, F(3, 2), F(3, 10), F(3, 100)]
    assert (read_money(" Free "), read_money("-2 gp"), in_coins("3 GP"), in_coins("3 mp")) == (0, -2, True, False)
    for text in ("2 gp -5 sp", "1$2", "2 gp and change"):
        with pytest.raises(Refused):
            read_money(text)


def test_figures_round_half_up_and_keep_their_sign():
    values = F(2, 3), F(-2, 3), F(1, 2000), F(1, 2001), F(9999, 8), F(1, 4000) - 1
    assert [number(each) for each in values] == ["≈0.667", "≈-0.667", "≈0.001", "≈0", "1,249.875", "≈-1"]
    assert [money(each) for each in (F(1, 3), F(-1, 2), 0)] == ["≈$0.3333", "-$0.50", "$0"]
    assert [signed(each) for each in (F(-1, 2), 0, 3)] == ["-0.5", "+0", "+3"]
    assert [percent(each) for each in (F(0), F(1, 10**5), F(995, 1000), 1 - F(1, 10**7))] == [
        *("0%", "0.001%", "99.5%", ">99.999%"),
    ]


@pytest.mark.parametrize(
    ("fits", "beyond"),
    [("60d2", "61d2"), ("d100", "d101"), ("d2", "d1"), ("1d-1000", "1d-1001"), ("1000", "1001"), ("30d20", "43d14")],
)
def test_the_limits_of_dice(fits, beyond):
    assert str(read_dice(fits)).removeprefix("1") == fits.removeprefix("1")
    with pytest.raises(Refused, match="out of range"):
        read_dice(beyond)


def test_a_chart_runs_from_its_dices_lowest_total_to_the_highest():
    assert str(read_chart("3d4+5 | 9-17: b; 8: a", D6)) == "3d4+5 | 8: a; 9-17: b"
    assert read_dice("0d8+3") == read_dice("3") == Dice(0, 6, 3)
    for rows, cause in (
        ("7-17: a", "from 8 to 17"),
        ("17-8: a", "doesn't fit"),
        ("8-14: a", "covers 15-17"),
        ("8-17: a; 9-10: b", "cover 9-10"),
        ("8-11: a; 9-17: b", "cover 9-11"),
        ("all: a", "isn't a chart row"),
    ):
        with pytest.raises(Refused, match=cause):
            read_chart(f"3d4+5 | {rows}", D6)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        *(("42.75", "42.8"), ("42.74", "42.7"), ("10.25", "10.3"), ("9.125", "9.13"), ("1.124", "1.12")),
        *(("-12.34", "-12.3"), ("20.04", "20.04"), ("19.996", "19.996"), ("20.0041", "20.004"), ("20.00041", "≈20")),
        *(("7", "7"), ("12.5", "12.5"), ("1/3", "0.33"), ("100/3", "33.3"), ("2.10001", "2.1")),
    ],
)
def test_a_brief_figure_never_rounds_to_a_whole_number_unannounced(value, shown):
    assert amounts.brief(F(value)) == shown


def test_figures_are_shown_with_the_readers_own_marks(monkeypatch):
    monkeypatch.setattr(amounts, "_marks", amounts.Marks())  # so that it is put back afterwards
    amounts.use_marks(amounts.Marks(",", "."))
    shown = money(F(2501, 2)), percent(F(1, 8)), percent(F(1, 10**7)), plain(F(1, 2)), amounts.decimal_mark()
    assert shown == ("$1.250,50", "12,5%", "<0,001%", "0.5", ",")


def test_a_chart_may_have_hundreds_of_totals():
    assert read_chart("30d20 | 30-599: a; 600: b", D6).listing == "30-599: a; 600: b"
