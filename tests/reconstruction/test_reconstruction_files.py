"""The command, and the files that it writes."""

import json
import shutil

import pytest

import simulate
import tablesdsl
from simulate._cli.main import main
from tablesdsl import TablesError

pytestmark = pytest.mark.slow


@pytest.fixture
def two(lost, donor, rebuild, write):
    write("lost.dossier", 'dossier "Lost" work "W" claim F1 text "Two dice." { 2 dice }')
    donor("a")
    donor("nard", "replace topic dice { use doubles_four_times }", date="1900")
    return rebuild(lost("dice", more='evidence "lost"  topic equipment { 2 dice attested F1 }'))


def test_the_files_work_from_anywhere_and_can_move_with_their_donors(
    two, tmp_path, tmp_path_factory, monkeypatch
):
    paths = two.write(tmp_path / "deep" / "out")
    assert 'topic dice borrowed from "../../kin/nard"' in paths[1].read_text(encoding="utf-8")
    games = [candidate.ruleset.game() for candidate in two.candidates]
    moved = shutil.move(tmp_path, tmp_path_factory.mktemp("elsewhere") / "moved")
    monkeypatch.chdir(moved / "kin")
    files = sorted((moved / "deep" / "out").glob("*.tables"))
    assert tablesdsl.load(moved / "deep/out/doubts/lost-doubts.tables") == games[0]
    assert [tablesdsl.load(file) for file in files] == games
    assert simulate.evidence(files, games=5).claims["verdict"].tolist() == ["holds", "holds"]
    assert main(["check", *map(str, files)]) == 0


def test_a_namesake_in_the_folder_does_not_take_a_donors_place(lost, write, tmp_path):
    write("out/backgammon.tables", "extends standard")
    result = simulate.reconstruct(lost("dice"), donors="backgammon", out=tmp_path / "out", games=5)
    assert "doubles_four_times" in tablesdsl.explain(result.candidates[0].path).rules


def test_an_edited_file_is_kept_unless_forced(two, tmp_path):
    first, second = two.write(tmp_path / "out")
    written = second.read_text(encoding="utf-8")
    second.write_bytes(written.replace("\n", "\r\n").encode())  # as version control may
    two.write(tmp_path / "out")
    second.write_text(written + "# mine\n", encoding="utf-8")
    first.unlink()
    with pytest.raises(TablesError, match=r"lost-candidate-2\.tables has been edited.*--force"):
        two.write(tmp_path / "out")
    assert second.read_text(encoding="utf-8").endswith("# mine\n")
    assert not first.exists()
    two.write(tmp_path / "out", force=True)
    assert second.read_text(encoding="utf-8") == written


def test_a_smaller_run_removes_only_unedited_leftovers(two, rebuild, write, tmp_path):
    two.write(tmp_path / "out")
    write("out/lost-candidate-3.tables", "# mine")
    rebuild(tmp_path / "lost.tables", count=1, out=tmp_path / "out")
    assert sorted(path.stem for path in (tmp_path / "out").iterdir()) == [
        "doubts",
        "lost-candidate-1",
        "lost-candidate-3",
    ]


def test_compare_repeats_the_figures_of_the_report(two, tmp_path):
    again = simulate.compare(two.write(tmp_path / "out"), games=20, dice="separate")
    assert again.table["turns"].tolist() == two.table["turns"].tolist()


def test_the_command_passes_its_options_on(lost, donor, tmp_path, capsys):
    donor("a")
    call = [
        "reconstruct",
        str(lost("dice", "landing")),
        "--donors",
        f"{tmp_path / 'kin'},fevga,kotra",
        "--json",
    ]
    call += ["--pin", "landing=a", "--exclude", "kotra", "--weights", "temporal=2,support=0", "--games", "10"]
    call += ["--agents", "greedy,random", "--out", str(tmp_path / "out"), "--store", str(tmp_path / "store")]
    assert main(call) == 0
    printed = capsys.readouterr()
    document = json.loads(printed.out)
    assert [c["borrowed"] for c in document["candidates"]] == [
        {"dice": "a", "landing": "a"},
        {"dice": "fevga", "landing": "a"},
    ]
    assert document["weights"] == {"geographical": 0.25, "temporal": 0.5, "support": 0, "parsimony": 0.25}
    assert document["candidates"][0]["play"]["agents"] == ["greedy", "random"]
    assert "Only 2 candidates of the 10" in printed.err
    assert len(list((tmp_path / "out").iterdir())) == 2
    assert any((tmp_path / "store").iterdir())


def test_a_users_words_stay_words_in_the_report(lost, donor, rebuild, tmp_path):
    donor("a", source="<script>x</script> $x^$")
    heading = 'game "<b>$x^$</b>"  place "<i>$y^$" at 1, 2  date 1500\n'
    page = rebuild(lost("dice", heading=heading)).report(tmp_path / "r.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page
    assert "<b>$x" not in page


def test_writing_the_candidates_keeps_what_is_known_of_their_learnt_players(lost, donor, rebuild, tmp_path):
    donor("a", "topic equipment { 3 pieces }")
    result = rebuild(lost("equipment"), agents="learnt+games=200", out=tmp_path / "out")
    assert [player["games"] for player in result.to_dict()["candidates"][0]["play"]["players"]] == [200]
    assert "is not shown to beat greedy" in " ".join(str(result).split())
