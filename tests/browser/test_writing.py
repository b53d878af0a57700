"""Writing rulesets and dossiers in JupyterLab, as a user does."""

from playwright.sync_api import expect

RULESET = """extends standard
topic landing {
  rule guarded "Nobody lands on the opponent's first step":
    forbid landing when target in opponent's step 1
  assumed
}
"""


def colour(editor, word):
    return editor.get_by_text(word, exact=True).first.evaluate("node => getComputedStyle(node).color")


def test_a_file_is_coloured_by_the_grammar(lab):
    editor = lab.open_file("coloured.tables", RULESET)
    expect(editor).to_have_attribute("data-language", "tables")
    assert colour(editor, "opponent's") == colour(editor, "forbid")
    assert len({colour(editor, word) for word in ("forbid", "assumed", "1")}) == 3


def underlined(lab):
    return lab.page.locator(".cm-lintRange-error")


def point_at(lab, editor, word):
    """Plain words have no element of their own."""
    x, y = editor.evaluate(
        """(editor, word) => {
            const texts = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
            while (!texts.nextNode().data.includes(word));
            const range = document.createRange(), start = texts.currentNode.data.indexOf(word);
            range.setStart(texts.currentNode, start);
            range.setEnd(texts.currentNode, start + word.length);
            const box = range.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        word,
    )
    lab.page.mouse.move(x, y, steps=2)


def test_a_fault_typed_in_a_file_is_underlined_and_then_cleared(lab):
    editor, keyboard = lab.open_file("typed.tables", RULESET), lab.page.keyboard
    editor.click()
    keyboard.press("Control+End")
    keyboard.type("topic dice ")
    keyboard.insert_text("{ use earned_dubles }")
    expect(underlined(lab)).to_have_text("earned_dubles")
    underlined(lab).hover()
    expect(lab.page.locator(".cm-tooltip-lint")).to_contain_text("Did you mean 'earned_doubles'")
    for _ in "ubles }":
        keyboard.press("ArrowLeft")
    keyboard.type("o")
    expect(editor).to_contain_text("earned_doubles")
    expect(underlined(lab)).to_have_count(0)


def test_cells_build_on_each_other_in_the_editor_and_when_run(lab):
    claim = "Three men. <img src=//elsewhere.invalid/a.png> *each*"
    cells = lab.open_notebook(
        "cells.ipynb",
        "%load_ext simulate",
        f'%%dossier folio\nclaim M1 text "{claim}"',
        "%%tables my-base\nextends standard evidence folio\ntopic equipment { 3 pieces attested M1 }",
        "",
        "print(heir.game().start().to_dict()['white']['1'])",
    )
    editor, keyboard = cells.nth(3).locator(".cm-content"), lab.page.keyboard
    editor.click()
    keyboard.insert_text("%%tables heir\nextends my-b")
    expect(underlined(lab)).to_have_text("my-b")
    expect(editor).to_have_attribute("data-language", "tables")
    keyboard.press("Tab")
    lab.page.locator(".jp-Completer-item", has_text="my-base").click()
    expect(editor.locator(".cm-line").last).to_have_text("extends my-base")
    expect(underlined(lab)).to_have_count(0)

    point_at(lab, cells.nth(2).locator(".cm-content"), "M1")
    expect(lab.page.locator(".lsp-hover")).to_have_text(claim)
    lab.page.mouse.move(0, 0)

    outputs = [lab.run(cell) for cell in cells.all()]
    expect(outputs[-1]).to_have_text("3")
    assert not list(lab.folder.glob("my-base*"))


def type_into(lab, cell, text, key):
    cell.locator(".cm-content").click()
    lab.page.keyboard.insert_text(text)
    lab.page.keyboard.press(key)


def offered(lab, word):
    return lab.page.locator(".jp-Completer-item").get_by_text(word, exact=True)


def test_python_is_completed_by_a_kernel_that_is_slow_to_answer(lab):
    """A real kernel is this slow while it reads a library for the first time."""
    slow = "get_ipython().Completer.custom_matchers.append(lambda text: time.sleep(5) or [])"
    cells = lab.open_notebook("slow.ipynb", f"import time\ncarters_count = 1\n{slow}", "")
    lab.run(cells.nth(0))
    type_into(lab, cells.nth(1), "carters_", "Tab")
    offered(lab, "carters_count").click()
    expect(cells.nth(1).locator(".cm-content")).to_have_text("carters_count")


def test_python_below_a_ruleset_has_completion_and_help(lab):
    cells = lab.open_notebook("python.ipynb", "import simulate", "%%tables mine\nextends standard", "")
    lab.run(cells.nth(0))
    type_into(lab, cells.nth(2), "simulate.", "Tab")
    offered(lab, "board").click()
    expect(cells.nth(2).locator(".cm-content")).to_have_text("simulate.board")
    lab.page.keyboard.press("Shift+Tab")
    expect(lab.page.locator(".jp-Tooltip")).to_contain_text("A board for a notebook")


def test_a_ruleset_is_completed_without_waiting_for_a_busy_kernel(lab):
    cells = lab.open_notebook("busy.ipynb", "import time\ntime.sleep(600)", "")
    type_into(lab, cells.nth(0), "", "Control+Enter")
    expect(lab.page.locator("#jp-main-statusbar")).to_contain_text("| Busy")
    type_into(lab, cells.nth(1), "%%tables mine\nextends empera", "End")
    expect(underlined(lab)).to_have_text("empera")
    lab.page.keyboard.press("Tab")
    expect(offered(lab, "emperador")).to_be_visible(timeout=30_000)  # half of the wait for a kernel
