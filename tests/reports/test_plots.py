import itertools

import pytest
from matplotlib.figure import Figure

import simulate
import tablesdsl
from simulate import plots


@pytest.fixture(scope="module")
def two():
    return simulate.compare("emperador", "tavlej-9", games=100, metrics="lead,points")


@pytest.fixture(scope="module")
def twenty():
    return simulate.compare(["backgammon"] * 20, games=10, metrics="lead")


@pytest.fixture(scope="module")
def swept():
    return simulate.sweep("emperador", readings="entry,hit_piece", games=50)


def test_each_plot_draws_on_the_axes_that_it_is_given(two, swept):
    one = two.summaries[0]
    for plot, result in (
        *itertools.product([plots.lengths, plots.endings, plots.lead], [one, two]),
        (plots.differences, two),
        (plots.effects, swept),
        (plots.board, one),
    ):
        figure = Figure()
        ax, untouched = figure.subplots(2)
        assert plot(result, ax=ax) is figure
        assert ax.has_data()
        assert not untouched.has_data()


def test_the_plots_show_the_figures_of_the_tables(two):
    widths = [bar.get_width() for bar in plots.endings(two).axes[0].patches if bar.get_width()]
    shares = two.table[["ending.borne_off", "ending.tie", "ending.points", "ending.deadlock"]].to_numpy()
    assert sorted(widths) == pytest.approx(sorted(shares[shares > 0]))
    mark = plots.differences(two, "turns").axes[0].lines[0]
    assert mark.get_xdata()[0] == two.differences.query("metric == 'turns'")["difference"].item()
    texts = [text.get_text() for text in plots.board(two.summaries[0]).axes[0].texts]
    assert texts[:2] == ["1", f"{two.summaries[0]['point.1'].value:.0%}"]


@pytest.mark.parametrize("plot", [plots.lengths, plots.endings, plots.differences, plots.lead])
def test_twenty_labels_fit_without_touching(twenty, plot):
    figure = plot(twenty)
    figure.draw_without_rendering()
    ax = figure.axes[0]
    labels = [text for text in (*ax.get_yticklabels(), *ax.texts) if "backgammon" in text.get_text()]
    boxes = [
        super(type(t), t).get_window_extent() if hasattr(t, "xy") else t.get_window_extent() for t in labels
    ]
    assert len(boxes) >= 19
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_plot_says_what_it_lacks(two, swept):
    with pytest.raises(tablesdsl.TablesError, match="metrics='points'"):
        plots.board(simulate.run("backgammon", games=5))
    with pytest.raises(tablesdsl.TablesError, match="Did you mean 'turns'"):
        plots.effects(swept, "turn")
    with pytest.raises(tablesdsl.TablesError, match=r"simulate\.sweep"):
        plots.effects(two)


@pytest.mark.parametrize("name", ["chances", "donors", "places"])
def test_a_plot_of_a_reconstruction_takes_nothing_else(name):
    with pytest.raises(tablesdsl.TablesError, match=r"simulate\.reconstruct"):
        getattr(simulate.plots, name)("tavlej")
