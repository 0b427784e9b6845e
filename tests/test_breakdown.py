"""Dates and groups as people write them, and call-outs against an independent reference."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from spacy_vwspr.analysis.breakdown.axes import Axes, AxesFinder, Axis
from spacy_vwspr.analysis.breakdown.callouts import find_callouts
from spacy_vwspr.analysis.breakdown.measures import Measures
from spacy_vwspr.analysis.breakdown.tally import Tally
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.supervision.label_set import Kind, LabelSet

SIDES = LabelSet(("negative", "positive"), Kind.SIDES, (-1.0, 1.0))


def placed(cells, option="date", order=None):
    corpus = Corpus([{"text": "A fine stay", "cell": cell} for cell in cells], "text")
    finder = AxesFinder(corpus, *(("cell", None) if option == "group" else (None, "cell")), order)
    for review in corpus:
        finder.observe(review)
    axes = finder.find()
    names = [*(axes.groups if option == "group" else axes.periods).names, None]
    return [names[axes.place(review)[option == "date"]] for review in corpus], axes.decisions


@pytest.mark.parametrize(
    "cells",
    [
        ["2023-03-04", "2024-12-25T10:00:00Z"],
        ["04/03/2023", "25/12/2024 18:30"],
        ["3/4/23 9:05 PM", "12/25/24"],
        ["4.3.2023", "25.12.2024"],
        ["March 4th, 2023", "25 Dec 2024"],
        ["4 mars 2023", "25. Dezember 2024"],
        ["March 2023", "2024-12"],
        ["Sat Mar 04 11:35:52 +0000 2023", "2024-12-25 11:35:52.123 -0800"],
        ["Reviewed in Canada on March 4, 2023", "Date of stay: December 2024"],
        [44989, "45651.5"],
        [1677931200, 1735128000000],
        [20230304, "20241225"],
        [datetime(2023, 3, 4, 5), pd.Timestamp("2024-12-25")],
    ],
)
def test_dates_as_people_write_them(cells):
    assert placed(cells)[0] == ["Mar 2023", "Dec 2024"]


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["2024-03-06", "2024-05-01"], ["week of 4 Mar 2024", "week of 29 Apr 2024"]),
        (["2024-03", "2024-05"], ["Mar 2024", "May 2024"]),
        (["2015-03-06", "2024-05-01"], ["2015", "2024"]),
        ([2023, 2024], ["2023", "2024"]),
        (
            ["3 months ago", "a year ago", "5 years ago"],
            ["the last year", "1 year ago", "5 years ago"],
        ),
        (["2 days ago", "3 months ago"], ["the last month", "3 months ago"]),
    ],
)
def test_the_period_suits_the_range(cells, names):
    assert placed(cells)[0] == names


def test_missing_and_placeholder_dates_are_counted_apart():
    odd = ["", None, pd.NaT, "N/A", "1970-01-01", 0, "9999-12-31", "0000-00-00", "soon"]
    names, said = placed(["2023-03-04", "2024-12-25", *odd])
    assert names == ["Mar 2023", "Dec 2024", *[None] * len(odd)]
    assert "4 missing, 4 placeholders, 1 unreadable, such as 'soon'" in said


def test_an_order_that_stays_ambiguous_is_refused():
    cells = ["04/03/2023", "01/12/2024"]
    with pytest.raises(VwsprError, match="date_order='DMY'"):
        placed(cells)
    assert placed(cells, order="mdy")[0] == ["Apr 2023", "Jan 2024"]
    for cells, order in ((["13/01/2024", "01/13/2024"], None), (["13/01/2024"], "MDY")):
        with pytest.raises(VwsprError, match="'13/01/2024' is day first"):
            placed(cells, order=order)


@pytest.mark.parametrize("cells", [["North", "South"], [1, 5, 4], [""]])
def test_a_column_of_no_dates_is_refused(cells):
    with pytest.raises(VwsprError, match="few or no dates"):
        placed(cells)


def test_groups_as_people_type_them():
    names, _ = placed(["North", "north ", "North", "NA", None, float("nan"), 7.0], "group")
    assert names == ["North", "North", "North", "NA", "(blank)", "(blank)", "7"]
    names, said = placed([f"shop {n // 3}" for n in range(630)], "group")
    assert (names.count("(other)"), "10 smallest" in said) == (30, True)
    with pytest.raises(VwsprError, match="looks like an id"):
        placed(range(50), "group")


def tallied(rng, rates):
    """rates (groups, periods): Of complaints about the first of four aspects."""
    axes = Axes(*(Axis(names=[*map(str, range(n))], sizes=[1] * (n + 1)) for n in rates.shape))
    tally = Tally(axes, Measures(SIDES, "abcd", SIDES))
    counts, sizes = tally.counts[:-1, :-1], rng.poisson(30, rates.shape)
    counts[..., 0] = sizes
    for number, measure in enumerate(tally.measures.watched):
        counts[..., measure.number] = rng.binomial(
            sizes, rates if number == 1 else 0.4 / (1 + number)
        )
    return find_callouts(tally)


def test_chance_is_seldom_called_out():
    rng = np.random.default_rng(0)
    found = [tallied(rng, np.full((8, 12), 0.1)) for _ in range(60)]
    assert sum(bool(each.changes or each.differences) for each in found) <= 6


def test_a_rise_in_one_group_is_called_out_with_fishers_p():
    rates = np.full((8, 12), 0.1)
    rates[5, 8:] = 0.45
    [rise] = [c for c in tallied(np.random.default_rng(0), rates).changes if c.group is not None]
    assert (rise.group, rise.periods, rise.measure.aspect) == (5, range(8, 12), "a")
    table = [[share.count, share.total - share.count] for share in (rise.inside, rise.outside)]
    assert rise.log_p == pytest.approx(np.log(fisher_exact(table, "greater").pvalue))


def test_a_rise_everywhere_is_said_once():
    rates = np.full((8, 12), 0.1)
    rates[:, 4:6] = 0.6
    [rise] = tallied(np.random.default_rng(0), rates).changes
    assert (rise.group, rise.periods) == (None, range(4, 6))
