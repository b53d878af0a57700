"""Starts JupyterLab with the extension and the language server, changing none of the user's settings."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from tablesdsl._errors import TablesError
from tablesdsl._files import write_atomically
from tablesdsl._locations import shipped
from tablesdsl._syntax import vocabulary

_HERE = Path(__file__).parent
_OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)
_LANGUAGE_SERVER = {
    "version": 2,
    "display_name": "tablesdsl",
    "argv": [sys.executable, "-P", "-m", "tablesdsl", "lsp"],  # -P: import nothing from the user's folder
    # JupyterLab looks for cells in other languages only once a server has taken the notebook's own.
    "languages": ["tables", "dossier", "python"],
    "mime_types": ["text/x-tables", "text/x-dossier", "text/x-ipython"],
    "requires_documents_on_disk": False,
}


def copy_notebooks(folder: Path) -> list[Path]:
    """Copies the shipped notebooks that the folder lacks, and returns the copies."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise TablesError(f"{folder} is a file. Name the folder to work in.")
    copies = []
    for notebook in sorted(shipped("notebooks").glob("*.ipynb")):
        if not os.path.lexists(copy := folder / notebook.name):
            write_atomically(copy, notebook.read_bytes())
            copies.append(copy)
    return copies


def launch_lab(folder: Path, port: int | None, open_browser: bool, allow_root: bool) -> None:
    """Serves the folder until JupyterLab is shut down."""
    # config/ lengthens providerTimeout, after which JupyterLab drops a kernel's completions in silence.
    others = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [others, str(_HERE / "config")]))
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # the kernel must be the Python that has tablesdsl

    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    # Given as flags, these outrank the user's own configuration.
    flags = [
        "--ip=127.0.0.1",
        f"--ServerApp.root_dir={folder.absolute()}",
        f"--LabApp.extra_labextensions_path={_HERE / 'extensions'}",
        *_OFFLINE,
        *([] if port is None else [f"--port={port}"]),
        *([] if open_browser else ["--no-browser"]),
        *(["--allow-root"] if allow_root else []),
    ]
    config = Config()
    config.ServerApp.tornado_settings = {"page_config_data": {"tablesVocabulary": vocabulary()}}
    config.LanguageServerManager.language_servers = {"tablesdsl": _LANGUAGE_SERVER}
    config.LanguageServerManager.autodetect = False  # it takes seconds, and runs whatever npm it finds
    LabApp.initialize_server(argv=flags, config=config).start()  # type: ignore[no-untyped-call]
