"""``ietools diagnose``: what the theorems, and some training, say about a table of codes."""

from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from ietools._checks import whole
from ietools.cli.outputs import check_replaceable, user_path, write_output
from ietools.own.diagnosis import diagnose
from ietools.own.pairs import rank_pairs
from ietools.own.prose import spelled
from ietools.own.reading import ReadEncoding, read_encoding
from ietools.tasks import Task

READING = (
    "symbols",
    "names",
    "name_column",
    "columns",
    "skip",
    "decimal",
    "bits",
    "encoding",
    "sheet",
)


def add_commands(commands: Any) -> None:
    """Add the command."""
    command = commands.add_parser(
        "diagnose", help="say whether a theorem forbids generalising with your own encoding"
    )
    command.set_defaults(action=_diagnose, usage_error=command.error)
    add = command.add_argument
    add(
        "file",
        nargs="?",
        type=user_path,
        help="a table with a row a symbol: text, a workbook or .npy",
    )
    add("--unseen", nargs="+", metavar="NAME", help="two symbols or more (default: the last two)")
    add("--pattern", default="AA", help="of the good words, such as ABB (default: AA)")
    add("--bad", metavar="PATTERN", help="a rival pattern that the bad words follow")
    add("--report", type=user_path, metavar="OUT.html", help="also write a self-contained report")
    add("--no-train", action="store_true", help="give only what the theorems say")
    add("--runs", type=int, help="for each optimiser (default: 40, or fewer for a large table)")
    add("--seed", type=int, default=0, help="0 by default")
    add("--jobs", type=int, help="worker processes")
    add("--pairs", type=int, metavar="N", help="only list the N most nearly symmetric pairs")

    add = command.add_argument_group("reading the table").add_argument
    add("--symbols", nargs="+", metavar="NAME", help="the rows to keep, besides the unseen")
    add("--symbols-file", type=user_path, metavar="FILE", help="the same, with a name a line")
    add("--names", type=user_path, metavar="FILE", help="a name a line, for a table without names")
    add("--name-column", type=int, metavar="N", help="the column of names, from 1; 0 for none")
    add("--columns", metavar="2-9,12", help="the columns of the codes, if in doubt")
    add("--skip", type=int, metavar="LINES", help="lines before the first symbol, if in doubt")
    add("--decimal", choices=".,", metavar="MARK", help="a point or a comma, if in doubt")
    add("--bits", action=BooleanOptionalAction, help="whether 0100 is four bits or one number")
    add("--encoding", help="of text without a byte-order mark, such as cp1252 (default: UTF-8)")
    add("--sheet", help="the name of a workbook's sheet")


def _diagnose(arguments: Namespace) -> None:
    if arguments.file is None:  # in `--unseen m n sounds.csv`, the list swallows the file
        if len(arguments.unseen or ()) < 3:
            arguments.usage_error("the table's file is required; put it before the flags")
        arguments.file = Path(arguments.unseen.pop())
    out, task = arguments.report, Task(arguments.pattern, bad=arguments.bad)
    if arguments.symbols and arguments.symbols_file:
        raise ValueError("give --symbols or --symbols-file, and not both")
    if arguments.pairs is not None and out:
        raise ValueError("--pairs makes no report; choose a pair, and give it to --unseen")
    options = {name: getattr(arguments, name) for name in READING}
    options["symbols"] = arguments.symbols or arguments.symbols_file
    code = read_encoding(arguments.file, arguments.unseen, **options)
    if arguments.pairs is not None:
        _print_pairs(code, whole("--pairs", arguments.pairs, 1))
        return
    if out:
        if out.exists() and out.samefile(arguments.file):
            raise ValueError(f"--report {out} is the table itself; try --report out.html")
        check_replaceable([out], "--report")
    found = diagnose(
        code,
        task,
        train=not arguments.no_train,
        runs=arguments.runs,
        seed=arguments.seed,
        jobs=arguments.jobs,
    )
    print(found)
    if out:
        write_output({out: found.report().encode()}, "--report")
        print(f"\nWrote {out}")


def _print_pairs(code: ReadEncoding, count: int) -> None:
    pairs = rank_pairs(code)
    print(f"{code.reading}\n\nGram defect  Pair")
    for *pair, defect in pairs.head(count).itertuples(index=False):
        print(f"{defect:11.3g}  {spelled(pair)}")
    print(f"\nThe median of all {len(pairs):,} pairs is {pairs['gram_defect'].median():.3g}.")
