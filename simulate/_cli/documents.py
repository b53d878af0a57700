"""How the commands that make a document print it or save it."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from simulate._cli.options import add_options
from simulate._cli.output import print_json
from tablesdsl._document import Document
from tablesdsl._errors import TablesError
from tablesdsl._files import write_atomically
from tablesdsl._text import listing

_FORMATS = {".txt": "text", ".md": "markdown", ".html": "html", ".htm": "html"}


def add_document_options(parser: argparse.ArgumentParser) -> None:
    formats = tuple(dict.fromkeys(_FORMATS.values()))
    parser.add_argument("--format", type=str.casefold, choices=formats, help="the default is text")
    parser.add_argument("--out", metavar="FILE", help="write a .txt, .md or .html file, in place of printing")
    add_options(parser, "json")


def check_document_options(args: argparse.Namespace) -> None:
    """Before any long work. A strange suffix is refused, so that a slip cannot overwrite a ruleset."""
    if args.out is not None and Path(args.out).suffix.casefold() not in _FORMATS:
        raise TablesError(
            f"--out needs a file whose name ends in {listing(_FORMATS, 'or')}, not '{args.out}'."
        )


def deliver(document: Document, args: argparse.Namespace) -> None:
    if args.out:
        form = args.format or _FORMATS[Path(args.out).suffix.casefold()]
        write_atomically(args.out, _rendered(document, form))
        print(f"Wrote {args.out}.", file=sys.stderr)
    if args.json:
        print_json(document.to_dict())
    elif not args.out:
        print(_rendered(document, args.format or "text"), end="")


def _rendered(document: Document, form: str) -> str:
    if form == "text":
        return f"{document}\n"
    return document.to_html() if form == "html" else document.to_markdown()
