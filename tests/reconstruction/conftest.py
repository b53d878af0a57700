import pytest

import simulate

HEADING = 'game "Lost"  place "Paris" at 48.86, 2.35  date 1500-1550\n'


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def lost(write):
    """A short race, of which some topics are unknown."""

    def lost(*unknown, more="", heading=HEADING):
        holes = "".join(f"topic {topic} unknown\n" for topic in unknown)
        return write("lost.tables", f"{heading}extends standard\n{holes}{more}")

    return lost


@pytest.fixture
def donor(write):
    """A donor in the folder kin, with the standard rules but for `rules`."""

    def donor(name, rules="", place="48.86, 2.35", date="1500", source=None):
        where = f'place "{name}" at {place}' if place else ""
        return write(
            f"kin/{name}.tables", f'{where} date {date} source "{source or name}" extends standard\n{rules}'
        )

    return donor


@pytest.fixture
def rebuild(tmp_path):
    def rebuild(ruleset, **options):
        return simulate.reconstruct(
            ruleset, **{"donors": tmp_path / "kin", "games": 20, "jobs": 1, **options}
        )

    return rebuild
