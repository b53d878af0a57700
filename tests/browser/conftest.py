"""A real JupyterLab, started by `tablesdsl lab` and driven in Chromium. `make test-browser` runs these.

The browser is the one that the variable CHROMIUM names, or else Chromium or Chrome from the PATH.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat
import pytest
from playwright.sync_api import Page, expect, sync_playwright

PATIENCE = 120  # seconds: the first game in a kernel may compile the engine
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}

expect.set_options(timeout=PATIENCE * 1000)


@dataclass
class Server:
    folder: Path
    url: str
    token: str


@dataclass
class Lab:
    """One browser tab. Give each test's files names of their own: all tests share the folder."""

    page: Page
    server: Server

    @property
    def folder(self):
        return self.server.folder

    def open(self, name):
        """Opens a file of the folder, alone in a new workspace."""
        workspace = f"{self.server.url}lab/workspaces/{secrets.token_hex(4)}"
        self.page.goto(f"{workspace}/tree/{quote(name)}?token={self.server.token}")
        expect(self.page.locator(".jp-Document .cm-content").first).to_be_attached()
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def open_file(self, name, text):
        """Writes a text file and opens it. Returns its editor."""
        (self.folder / name).write_text(text, encoding="utf-8")
        self.open(name)
        return self.page.locator(".jp-FileEditor .cm-content")

    def open_notebook(self, name, *sources):
        """Writes a notebook of these code cells, opens it and waits for its kernel. Returns the cells."""
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), self.folder / name)
        self.open(name)
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        return self.page.locator(".jp-Notebook .jp-Cell")

    def run(self, cell):
        """Runs a cell that has not been run yet, and waits for it. Returns its output."""
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_contain_text(re.compile(r"\d"))
        return cell.locator(".jp-OutputArea")

    def set_theme(self, theme):
        """'Light' or 'Dark'. The setting is saved, so it lasts into later tests."""
        self.page.get_by_role("menuitem", name="Settings", exact=True).click()
        self.page.locator(".lm-Menu").get_by_text("Theme", exact=True).click()
        self.page.get_by_text(f"JupyterLab {theme}", exact=True).click()
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)


def server_record(folder):
    """What a server writes about itself as it starts, once that is whole."""
    for record in folder.glob("jpserver-*.json"):
        with suppress(json.JSONDecodeError):
            return json.loads(record.read_text(encoding="utf-8"))
    return None


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`tablesdsl lab` on a free port, with none of the user's Jupyter settings."""
    home = tmp_path_factory.mktemp("jupyter")
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {place: str(home / place) for place in places}
    command = [sys.executable, "-m", "tablesdsl", "lab", str(home / "work"), "--no-browser", "--port", "0"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    with (home / "log").open("wb") as log:
        process = subprocess.Popen(
            command, env=environment, cwd=home, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (running := server_record(home / "JUPYTER_RUNTIME_DIR")):
            said = (home / "log").read_text(encoding="utf-8")
            assert process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.1)
        yield Server(home / "work", running["url"], running["token"])
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.fail("These tests need Chromium. Install it, or give its path in the variable CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def lab(server, browser):
    """A new tab. A request to anything but the server is stopped, and fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 900}, has_touch=True)
    context.set_default_timeout(PATIENCE * 1000)
    outside = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme not in ("blob", "data") and parts.netloc != urlsplit(server.url).netloc

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(is_outside, refuse)
    page = context.new_page()
    page.on("websocket", lambda socket: is_outside(socket.url) and outside.append(socket.url))
    yield Lab(page, server)
    context.close()
    assert outside == []
