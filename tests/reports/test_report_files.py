import base64
import csv
import html.parser
import io
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.image import imread
from PIL import Image

import simulate
import tablesdsl
from simulate._runs.row_files import writing_rows
from tablesdsl._document import Finding, Findings, Listing, Report, Table

AWKWARD = "=1+1 <i>a</i> | $x^$ *b* [c](d)"


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.files, self.text = set(), [], {}, ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self.tags.add(tag)
        self.addresses += [given[name] for name in ("href", "src") if name in given]
        if "download" in given:
            self.files[given["download"]] = base64.b64decode(given["href"].partition(",")[2])

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def comparison():
    awkward = tablesdsl.parse('extends "nard" # <script>alert(1)</script> ```', name=AWKWARD)
    return simulate.compare("backgammon", awkward, games=60, seed=11)


@pytest.fixture(scope="module")
def page(comparison, tmp_path_factory):
    return Page(
        comparison.report(tmp_path_factory.mktemp("page") / "report.html").read_text(encoding="utf-8")
    )


def test_the_page_needs_no_other_file(page):
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert {"img", "table"} <= page.tags


def test_findings_come_first_and_the_means_to_repeat_them_last(page):
    marks = [
        "plays differently from backgammon",
        "Figure 1",
        "Table 1",
        "Contents",
        "Method",
        "--seed 11",
        tablesdsl.__version__,
        'game "Backgammon"',
    ]
    places = [page.text.index(mark) for mark in marks]
    assert places == sorted(places)
    assert tablesdsl.ruleset("nard").text.strip() in page.text  # which the second only extends


def test_a_rulesets_text_stays_text_in_the_page_and_its_files(page):
    assert not {"script", "i"} & page.tags
    assert AWKWARD in page.text
    assert AWKWARD in "".join(ElementTree.fromstring(page.files["endings.svg"]).itertext())
    assert set(pd.read_csv(io.BytesIO(page.files["differences.csv"]))["ruleset"]) == {f"'{AWKWARD}"}


def test_an_export_has_each_table_and_figure_in_two_forms(comparison, page, tmp_path):
    text = comparison.export(tmp_path).read_text(encoding="utf-8")
    files = {
        path.name: path.read_bytes() for kind in ("tables", "figures") for path in tmp_path.glob(f"{kind}/*")
    }
    assert files.keys() == page.files.keys()
    assert files["lengths.svg"] == page.files["lengths.svg"]  # so that a rebuilt study shows no false change
    assert all((tmp_path / link).is_file() for link in re.findall(r"\]\(((?:tables|figures)/.*?)\)", text))
    assert Image.open(tmp_path / "figures/lengths.png").info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert imread(tmp_path / "figures/lengths.png").std() > 0
    table = pd.read_csv(tmp_path / "tables/differences.csv")
    assert table["difference"].tolist() == pytest.approx(comparison.differences["difference"].tolist())


def test_text_stays_text_in_markdown_csv_and_the_terminal(tmp_path):
    cells = ["=SUM(A1)", "@x", "-2+3", "-2.5", "a|b", "two\nlines", "\x1b[2J", "Brädspel"]
    report = Report("# A_b *c*")
    listing = Listing("```\n# no heading", "tables")
    report.add(
        "S", "1. <b>", Findings([Finding("_x_")]), Table("../t", "c", ["h"], [[c] for c in cells]), listing
    )
    text = report.export(tmp_path).read_text(encoding="utf-8")
    for escaped in (
        r"# \# A_b \*c\*",
        r"1\. &lt;b&gt;",
        r"- \_x\_",
        r"| a\|b |",
        "| two lines |",
        "````tables",
    ):
        assert escaped in text
    with (tmp_path / "tables/t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["h", "'=SUM(A1)", "'@x", "'-2+3", *cells[3:]]
    assert "\x1b" not in report.text()


@pytest.mark.parametrize(
    "study",
    [
        lambda: simulate.summarise(simulate.run("tavlej-5", games=1, metrics="all", turn_limit=3)),
        lambda: simulate.compare("tavlej-5", "tavlej-5", games=1),
        lambda: simulate.sweep("backgammon", games=2),
        lambda: simulate.ladder("tavlej-5", agents="random,greedy", games=2),
    ],
)
def test_a_report_of_almost_nothing_still_reads_well(study, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "tablesdsl._document.page.as_picture", lambda figure, form: b""
    )  # drawn, but not saved
    result = study()
    text = Page(result.report(tmp_path / "r.html").read_text(encoding="utf-8")).text
    assert "Method" in text
    assert not re.search(r"\b(nan|inf|None)\b", text.partition("The rulesets")[0])
    assert "Method" not in result._repr_html_()


def test_a_csv_file_is_marked_for_an_accent_that_only_later_rows_have(tmp_path):
    endings = pd.DataFrame({"ending": pd.Categorical(["plain", "empaté"])})
    with writing_rows(tmp_path / "games.csv") as append:
        append(endings[:1])
        append(endings[1:])
    assert (tmp_path / "games.csv").read_text(encoding="utf-8") == "\ufeffending\nplain\nempaté\n"


def test_a_later_part_of_a_wide_table_has_no_empty_rows():
    rows = [["First"], ["turns", "1" * 30, ""], ["Second"], ["hits", "2", ""], ["wins", "3", "900"]]
    report = Report("Wide")
    report.add("Tests", Table("tests", "Every test.", ["Metric", "Gap", "Games needed"], rows))
    first, second = report.text(40).split("Games needed")
    assert all(word in first for word in ("First", "turns", "Second", "hits", "wins"))
    assert second.split() == ["Second", "wins", "900"]
