"""Numbers as people read them."""

from __future__ import annotations

import math

from simulate._stats.intervals import Estimate
from simulate._stats.metrics import QUANTILES, Metric

MISSING = "n/a"
_TRUE_PLACES = 12  # differences that cancel can leave a trace beyond these, which is no rare event


def percent(share: float, signed: bool = False) -> str:
    """Per cent, without the sign. A rare event never rounds to 0, nor a near certainty to 100."""
    if math.isnan(share):
        return MISSING
    share = round(share, _TRUE_PLACES)
    places = 1
    while places < 6 and 0 < min(abs(share), abs(1 - abs(share))) * 100 < 0.5 * 10**-places:
        places += 1
    return f"{100 * share + 0.0:{'+' if signed and share else ''}.{places}f}"


def number(value: float, places: int, signed: bool = False) -> str:
    value = round(value, _TRUE_PLACES)
    return MISSING if math.isnan(value) else f"{value + 0.0:{'+' if signed and value else ''},.{places}f}"


def places_for(*values: float) -> int:
    """Decimal places enough to show the size of the values, and that they are not all one."""
    known = [round(value, _TRUE_PLACES) for value in values if math.isfinite(value)] or [0.0]
    size, spread = max(map(abs, known)), max(known) - min(known)
    places = 1 if size >= 10 else 2
    if size:
        places = max(places, 1 - math.floor(math.log10(size)))
    if spread > 1e-9:
        places = max(places, -math.floor(math.log10(spread)))
    return min(places, 6)


def figures(metric: Metric, *values: float, signed: bool = False) -> list[str]:
    """Values of one metric, to the same precision and without their unit."""
    if metric.is_percentage:
        return [percent(value, signed) for value in values]
    places = 0 if metric.name in QUANTILES else places_for(*values)
    return [number(value, places, signed) for value in values]


def value_texts(metric: Metric, *values: float) -> list[str]:
    """Values of one metric, to the same precision and with their unit."""
    return [text + "%" * (metric.is_percentage and text != MISSING) for text in figures(metric, *values)]


def value_text(metric: Metric, value: float) -> str:
    return value_texts(metric, value)[0]


def estimate_parts(metric: Metric, estimate: Estimate) -> tuple[str, str]:
    """The value and the interval, such as '58.0%' and '48.2 to 67.2'."""
    if not estimate.known:
        return MISSING, ""
    value, low, high = figures(metric, estimate.value, estimate.low, estimate.high)
    return value + "%" * metric.is_percentage, MISSING if low == high == MISSING else f"{low} to {high}"


def estimate_text(metric: Metric, estimate: Estimate) -> str:
    value, interval = estimate_parts(metric, estimate)
    return f"{value} ({interval})" if interval else value


def gap_text(metric: Metric, gap: float, low: float, high: float) -> str:
    """A difference with its interval. Shares differ by percentage points."""
    if math.isnan(gap):
        return MISSING
    value, lower, upper = figures(metric, gap, low, high, signed=True)
    return f"{value}{' percentage points' * metric.is_percentage} ({lower} to {upper})"


def p_text(p: float) -> str:
    return MISSING if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
