"""Marks a student's answer, and recognises the usual slips by making them on purpose."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from bpgui.explain.formula import Formula, Line, Role, Term, work_out
from bpgui.explain.terms import Worked
from bpgui.numerals import parse_number

_DRIFT = 2e-3  # what rounding along the way does to a hand calculation

_LEFT_OUT: tuple[tuple[Role, float, str], ...] = (
    ("slope", 1, "The derivative is missing: multiply by the activation's slope f′."),
    ("momentum", 0, "The momentum term is missing: add μ times the previous step."),
    ("rate", 1, "The learning rate is missing: multiply the gradient by η."),
    ("half", 1, "The half is missing: E is ½ of the sum of squares."),
)


class Verdict(NamedTuple):
    right: bool
    message: str


def _redone(line: Line, slip: Callable[[Formula], float | None]) -> float:
    def value_of(part: Formula) -> float | None:
        if (slipped := slip(part)) is not None:
            return slipped
        if isinstance(part, Term):
            return _redone(part.source, slip) if part.source else part.value
        return None

    return work_out(line.formula, value_of)


def _slips(line: Line) -> Iterator[tuple[float, str]]:
    is_update = not math.isnan(line.differs_from)
    if is_update:
        yield 2 * line.differs_from - line.value, "The sign is wrong: that moves the weight uphill."
    else:
        yield -line.value, "The sign is wrong. δ follows target − output; ∂E/∂z is the reverse."
    for role, value, message in _LEFT_OUT:
        yield _redone(line, lambda p, r=role, v=value: v if p.role == r else None), message  # type: ignore[misc]
    if not is_update:
        yield _redone(line, lambda p: 0 if p.role == "bias" else None), "The bias is missing."

    def too_early(part: Formula) -> float | None:
        is_passed_through = isinstance(part, Term) and part.role == "weight"
        is_own = (
            isinstance(part, Term) and is_update and part.symbol[:1] and part.updated == line.value
        )
        return part.updated if isinstance(part, Term) and is_passed_through and not is_own else None

    message = (
        "That uses weights that are already updated. Use them as they were before this update."
    )
    yield _redone(line, too_early), message


def mark(worked: Worked, answer: str) -> Verdict:
    """Judges an answer to the step's last line, at the precision with which it was typed."""
    typed, line = parse_number(answer), worked.lines[-1]
    written = Decimal(
        repr(typed) if "/" in answer else answer.strip().replace(",", ".").replace("−", "-")
    )
    half_unit = 0.5000001 * 10.0 ** min(300, max(-300, int(written.as_tuple().exponent)))
    base = 0.0 if math.isnan(line.differs_from) else line.differs_from

    def rounds_to(value: float) -> bool:
        return abs(typed - value) <= half_unit

    def drifted_from(value: float) -> bool:
        return abs(typed - value) <= _DRIFT * abs(value - base)

    is_exact = math.isclose(typed, line.value, rel_tol=1e-12, abs_tol=1e-300)
    says_enough = not rounds_to(base) and (
        len(written.as_tuple().digits) > 1 or drifted_from(line.value)
    )
    if is_exact or (rounds_to(line.value) and says_enough):
        return Verdict(True, "Right.")
    if rounds_to(line.value):
        return Verdict(False, "Close, but give more digits.")
    distinct = [
        (abs(typed - value), message)
        for value, message in _slips(line)
        if not math.isclose(value, line.value, rel_tol=1e-12)
        and (rounds_to(value) or drifted_from(value))
    ]
    if distinct and min(distinct)[0] < abs(typed - line.value):
        return Verdict(False, min(distinct)[1])
    if drifted_from(line.value):
        return Verdict(True, "Right, apart from rounding.")
    return Verdict(False, "Not quite. Try again, or reveal it.")
