"""What the commands that play games do with their results: print them, and write reports."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from simulate._cli.options import add_options
from simulate._cli.output import print_json
from tablesdsl._document import PAGE_ENDINGS, check_folder, without_controls
from tablesdsl._errors import TablesError
from tablesdsl._files import FileInUseError, check_writable
from tablesdsl._paths import user_path

if TYPE_CHECKING:
    from simulate._runs import Append
    from simulate._stats import LabelledResult, Result

_FOR_THE_REST = "For the rest, add --full, or --report FILE.html for a page with figures."


def add_result_options(parser: argparse.ArgumentParser, out: str = "") -> None:
    """`out` says what a row of the --out file is; without it there is no such option."""
    if out:
        parser.add_argument("--out", metavar="FILE", help=f"write a .csv or .parquet file, one row {out}")
    parser.add_argument("--full", action="store_true", help="print every table, not only the summary")
    parser.add_argument("--report", metavar="FILE.html", help="write a report, as one page")
    parser.add_argument(
        "--export",
        metavar="DIR",
        help="write the report as Markdown, with its tables, its figures and all that 'rerun' needs",
    )
    add_options(parser, "json")


def check_destinations(args: argparse.Namespace) -> None:
    """Finds a report's path unusable before the games are played, not after."""
    if args.report is not None:
        if Path(args.report).suffix.casefold() not in PAGE_ENDINGS:
            raise TablesError(
                f"the report '{args.report}' must end in .html. For Markdown, use --export DIR."
            )
        _check_writable(user_path(args.report))
    if args.export is not None:
        _check_writable(check_folder(user_path(args.export)))


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise TablesError(f"{path} is a folder: give the name of a file.")
    check_writable(path, path.parent)


@contextmanager
def writing_table(
    args: argparse.Namespace, attrs: Mapping[str, Any] | None = None
) -> Iterator[Append | None]:
    """Writes the --out file, if any. If it is in use, `deliver` says so, after the results themselves."""
    from simulate._runs import writing_rows

    if args.out is None:
        yield None
        return
    try:
        with writing_rows(args.out, attrs) as append:
            yield append
    except FileInUseError as error:
        args.out, args.in_use = None, [error]


def _text(result: Result, args: argparse.Namespace) -> str:
    from simulate._reports import report_of

    if args.full:
        return report_of(result).text()
    return str(result) if args.report or args.export else f"{result}\n\n{_FOR_THE_REST}"


def deliver(result: Result, args: argparse.Namespace, failures: Sequence[object] = ()) -> int:
    """Prints the result and writes its reports. The status is 1 if a variant or a file failed."""
    faults: list[TablesError] = list(getattr(args, "in_use", ()))
    for name, label in getattr(args, "label", None) or ():
        try:
            result = cast("LabelledResult", result).labelled({name: label})
        except TablesError as error:  # a slip here must not cost the games
            faults.append(error)
    try:
        if args.json:
            print_json(result.to_dict())
        else:
            print(_text(result, args), flush=True)
    finally:  # a pager that is closed early must not cost the report
        written = [("Table", args.out)] if getattr(args, "out", None) else []
        files = [("Report", result.report, args.report), ("Exported", result.export, args.export)]
        for what, write, path in files:
            try:
                written += [(what, write(path))] if path else []
            except FileInUseError as error:
                faults.append(error)
    if written:
        lines = "\n".join(f"{what}: {path}" for what, path in written)
        print(f"\n{lines}", file=sys.stderr if args.json else sys.stdout, flush=True)
    for failure in (*faults, *failures[:10]):
        print(f"error: {without_controls(failure, keep=chr(10))}", file=sys.stderr)
    if failures[10:]:
        print(f"error: {len(failures) - 10:,} more could not be played.", file=sys.stderr)
    return 1 if failures or faults else 0
