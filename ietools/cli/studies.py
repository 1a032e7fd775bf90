"""``ietools list``, ``reproduce``, ``export`` and ``manifest``: the book's stored studies."""

from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from ietools.cli.outputs import user_path, write_output
from ietools.results import Result
from ietools.store.writing import as_csv, write_atomically
from ietools.studies import catalogue, manifest


def add_commands(commands: Any) -> None:
    """Add the four commands."""
    listing = commands.add_parser("list", help="name the book's studies")
    remaking = commands.add_parser("reproduce", help="make the stored results of studies")
    exporting = commands.add_parser("export", help="write the stored results of studies as CSV")
    for command, action in ((listing, _list), (remaking, _reproduce), (exporting, _export)):
        command.set_defaults(action=action)
        command.add_argument("names", nargs="*", metavar="NAME", help="studies (default: all)")
        command.add_argument(
            "--dir",
            type=user_path,
            help=f"the folder of results (default: {catalogue.default_folder()}; list and export "
            "also read the results that come with the package)",
        )
    commands.add_parser("manifest", help="rewrite the manifest of the book's files").set_defaults(
        action=_manifest
    )
    listing.add_argument(
        "--files", action="store_true", help="also show the manifest: pages, labels and files"
    )
    remaking.set_defaults(resumes=True)
    remaking.add_argument("--force", action="store_true", help="also remake what is stored")
    remaking.add_argument("--jobs", type=int, help="cores to use (default: all)")
    exporting.add_argument("--out", type=user_path, default=Path(), help="the folder for NAME.csv")


def _names(arguments: Namespace) -> list[str]:
    return arguments.names or list(catalogue.catalogue())


def _list(arguments: Namespace) -> None:
    names, damaged = _names(arguments), []
    for name in names:
        work = catalogue.plan(name).values()
        try:
            there = sum(catalogue.find(item, arguments.dir) is not None for item in work)
            state = "stored" if there == len(work) else f"{there} of {len(work)}"
        except ValueError as error:
            state = "damaged"
            damaged.append(str(error))
        about = (catalogue.catalogue()[name].__doc__ or "").partition("\n")[0]
        print(f"{name:{max(map(len, names))}}  {state:9} {about}")
        if arguments.files:
            _show_files(name)
    if not arguments.names:
        for path in manifest.orphans(arguments.dir or catalogue.default_folder()):
            print(f"orphan, which no study reads: {path}")
    if damaged:
        raise ValueError("\n".join(dict.fromkeys(damaged)))


def _show_files(name: str) -> None:
    rows = [row for row in manifest.rows() if row["study"] == name]
    if rows:
        print(f"  pages: {rows[0]['pages'] or 'none'}")
    for row in rows:
        print(f"  {row['file']}  {row['label']}")


def _manifest(_: Namespace) -> None:
    if (root := catalogue.book_root()) is None:
        raise ValueError("the manifest is made from the book's pages; go to a copy of the book")
    path = (root / catalogue.RESULTS).with_name(manifest.MANIFEST.name)
    write_atomically(path, manifest.generate(root).encode())
    print(f"Wrote {path}")


def _reproduce(arguments: Namespace) -> None:
    names, folder = _names(arguments), arguments.dir or catalogue.default_folder()
    if not arguments.names and find_spec("transformers") is None:
        names = [name for name in names if not name.startswith("lm-")]
        print('The studies named lm-* are left out. They need the extra: pip install ".[lm]"')
    made = catalogue.reproduce(names, folder, force=arguments.force, jobs=arguments.jobs)
    if made:
        print(f"Made {made} results in {folder}")
    else:
        print(f"Everything is already stored in {folder}. To remake it, add --force.")


def _export(arguments: Namespace) -> None:
    contents = {}
    for name in _names(arguments):
        tables = {
            catalogue.spelled(label): (
                item.table() if isinstance(item, Result) else item.rename_axis("row")
            )
            for label, item in catalogue.stored(name, arguments.dir).items()
        }
        contents[arguments.out / f"{name}.csv"] = as_csv(pd.concat(tables, names=["condition"]))
    write_output(contents, "--out")
    print(*contents, sep="\n")
