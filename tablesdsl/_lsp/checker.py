"""Finds what to underline in open documents, and keeps it up to date."""

from __future__ import annotations

import asyncio
import logging
import re
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from tablesdsl._checks import Diagnostic, diagnose
from tablesdsl._lsp.documents import Draft, OpenDocument

_PAUSE = 0.02  # seconds, so that a burst of changes is checked once


@dataclass(frozen=True)
class Underline:
    """`start` and `end` are offsets from the start of the draft, and so negative in a cell's first line."""

    start: int
    end: int
    message: str
    is_error: bool = True


class Checker:
    """Checks documents on a thread of its own, so that a long check holds up no completion."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._thread = ThreadPoolExecutor(1)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._found: dict[str, dict[tuple[str, str], list[Underline]]] = {}  # by a draft's header and text

    def check(self, uris: Iterable[str]) -> None:
        for uri in uris:
            if uri in self._tasks:
                self._tasks[uri].cancel()
            self._tasks[uri] = asyncio.create_task(self._check(uri))

    def close(self, uri: str) -> None:
        if task := self._tasks.pop(uri, None):
            task.cancel()
        self._found.pop(uri, None)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _check(self, uri: str) -> None:
        """The cell that has changed comes first. The others keep their underlines until their turn."""
        await asyncio.sleep(_PAUSE)
        document = OpenDocument(self._server, uri)
        earlier = self._found.get(uri, {})
        self._found[uri] = kept = {key: earlier[key] for key in map(_key, document.drafts) if key in earlier}
        for draft in sorted(document.drafts, key=lambda draft: _key(draft) in kept):
            await self._check_draft(document, draft)
        if not document.drafts:
            self._publish(document)

    async def _check_draft(self, document: OpenDocument, draft: Draft) -> None:
        """A fault is shown as soon as a variant has it, and the check stops once the text has changed."""
        loop, is_over = asyncio.get_running_loop(), threading.Event()

        def show(lines: list[Underline]) -> None:
            found = self._found.get(document.uri)
            if not is_over.is_set() and found is not None and lines != found.get(_key(draft)):
                found[_key(draft)] = lines
                self._publish(document)

        def progress(lines: list[Underline], are_all: bool) -> None:
            if is_over.is_set():
                raise asyncio.CancelledError
            if lines or are_all:
                loop.call_soon_threadsafe(show, lines)

        def check() -> list[Underline]:
            try:
                return underlines(draft, progress)
            except Exception as error:  # silence would pass for a text without faults
                logging.exception("checking %s", draft.path)
                return [
                    Underline(*_first_line(draft), f"tablesdsl itself failed in checking this: {error!r}")
                ]

        try:
            self._found[document.uri][_key(draft)] = await loop.run_in_executor(self._thread, check)
        finally:
            is_over.set()
        self._publish(document)

    def _publish(self, document: OpenDocument) -> None:
        severity = types.DiagnosticSeverity
        diagnostics = [
            types.Diagnostic(
                document.range(draft, line.start, line.end),
                line.message,
                severity.Error if line.is_error else severity.Warning,
            )
            for draft in document.drafts
            for line in self._found[document.uri].get(_key(draft), ())
        ]
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        )


def _key(draft: Draft) -> tuple[str, str]:
    return draft.header, draft.text


def underlines(
    draft: Draft, progress: Callable[[list[Underline], bool], None] = lambda so_far, are_all: None
) -> list[Underline]:
    """`progress` is given the faults so far after each variant, and whether those are all."""
    header = [Underline(-len(draft.header), 0, draft.header_fault)] if draft.header_fault else []
    if not draft.text.strip():
        return header

    def placed(found: list[Diagnostic]) -> list[Underline]:
        return header + [_placed(draft, one) for one in found]

    return placed(
        diagnose(
            draft.text, draft.path, draft.cells, lambda so_far, are_all: progress(placed(so_far), are_all)
        )
    )


def _first_line(draft: Draft) -> tuple[int, int]:
    """Where to show a fault that has no place of its own."""
    if draft.header:
        return -len(draft.header), 0
    found = re.search(r"\S.*", draft.text)
    return found.span() if found else (0, 0)


def _placed(draft: Draft, fault: Diagnostic) -> Underline:
    """A fault that lies in another file is shown where this one calls for it."""
    places = (fault, *fault.notes)
    own = next((place for place in places if place.path == str(draft.path) and place.start is not None), None)
    message = "\n".join(place.message if place is own else _located(draft, place) for place in places)
    start, end = _first_line(draft)
    if own and own.start is not None and own.end is not None:
        if own.start < own.end:
            start, end = own.start, own.end
        elif before := draft.text[: own.start].rstrip():  # something is missing after this word
            start, end = len(before) - len(before.split()[-1]), len(before)
    return Underline(start, end, message, fault.severity == "error")


def _located(draft: Draft, place: Diagnostic) -> str:
    if place.path is None or (place.path == str(draft.path) and place.line is None):
        return place.message
    file = [] if place.path == str(draft.path) else [Path(place.path).name]
    line = [] if place.line is None else [f"line {place.line}"]
    return f"{', '.join(file + line)}: {place.message}"
