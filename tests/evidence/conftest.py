import pytest


@pytest.fixture
def written(tmp_path):
    """Writes a dossier and a ruleset that names it, and gives the ruleset's path."""

    def write(dossier, rules="", name="mine"):
        (tmp_path / f"{name}.dossier").write_text(dossier, encoding="utf-8")
        path = tmp_path / f"{name}.tables"
        path.write_text(f'extends standard\nevidence "{name}"\n{rules}', encoding="utf-8")
        return str(path)

    return write
