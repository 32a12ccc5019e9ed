"""Numbers as they are typed and shown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenarios import seeded

from bpgui import InputError
from bpgui.numerals import exact, fixed, parse_number, parse_numbers, rounded, shown

FLOATS = st.floats(-1e100, 1e100)


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.00001", 1e-5), ("1e-5", 1e-5), ("0,25", 0.25), (" 1 / 4", 0.25), ("−.5", -0.5), ("2.", 2)],
)
def test_typed_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1/0", "1e999", "1e999/1e999", "1_0", "1/2/3"])
def test_what_is_no_usable_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2,3", [1, 2, 3]),
        ("[1, -2,\n 3.5]", [1, -2, 3.5]),
        ("0,25 0,75", [0.25, 0.75]),
        ("0,25; 1 / 2", [0.25, 0.5]),
        ("1,2,3\n4,5,6", [1, 2, 3, 4, 5, 6]),
    ],
)
def test_typed_lists(text, values):
    assert parse_numbers(text) == values


@seeded(300)
@given(FLOATS)
def test_exact_text_reads_back_as_the_same_float(value):
    assert parse_number(exact(value)) == value


@seeded(300)
@given(FLOATS, st.integers(2, 17))
def test_rounded_text_has_its_digits(value, digits):
    allowed = 0.5000001 * 10.0 ** (1 - digits) + 2e-16
    assert float(rounded(value, digits)) == pytest.approx(value, rel=allowed, abs=5e-324)


def test_rounding_up_to_a_power_of_ten_gains_no_digit():
    assert [rounded(x, 3) for x in (0.0099999, 0.99999, 9.99999)] == ["0.0100", "1.000", "10.00"]


def test_trailing_zeros_mean_rounded():
    assert [shown(x) for x in (0.25, 0.250001, -1.5e-7, 0)] == ["0.25", "0.2500", "−1.5e−7", "0"]
    assert [fixed(x, 2) for x in (-0.001, -1.5, float("nan"))] == ["0.00", "−1.50", "undefined"]
