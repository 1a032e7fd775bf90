"""``ietools run``: one experiment from flags, written out as a table and a figure."""

import dataclasses
import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ietools import encodings, plots
from ietools.learners.mlp import ACTIVATIONS, PRESETS
from ietools.learners.network import LEARNING_RATES, STARTS
from ietools.results import pack
from ietools.runs.sweeps import run
from ietools.store.cache import locked
from ietools.store.files import holds, write_together
from ietools.store.outputs import check_replaceable
from ietools.tasks import Task

FAMILIES: dict[str, type[encodings.Family]] = {
    "one-hot": encodings.OneHot,
    "one-cold": encodings.OneCold,
    "noisy": encodings.NoisyOneHot,
    "haar": encodings.Haar,
    "gaussian": encodings.Gaussian,
    "distributed": encodings.Distributed,
    "dense": encodings.DenseBinary,
}

# Each flag has the name of its argument in Python, where its default is kept.
CODE: dict[str, dict[str, Any]] = {
    "sigma": {"type": float, "help": "the noise of a noisy code"},
    "active": {"type": int, "help": "the active bits of a distributed code"},
    "dim": {"type": int, "help": "the dimension of a gaussian, distributed or dense code"},
    "letters": {"type": int, "help": "the size of the alphabet"},
}
TASK: dict[str, dict[str, Any]] = {
    "pattern": {"help": "such as AA, AAB or ABAB"},
    "bad": {"metavar": "PATTERN", "help": "a rival pattern that the bad words follow"},
    "unseen": {"type": int, "help": "how many letters training leaves out; all are probed"},
    "balance": {"type": float, "help": "bad training words for each good one"},
}
NETWORK: dict[str, dict[str, Any]] = {
    "hidden": {"type": int, "nargs": "*", "metavar": "WIDTH", "help": "a width for each layer"},
    "activation": {"choices": ACTIVATIONS},
    "optimizer": {"choices": LEARNING_RATES},
    "learning_rate": {"type": float},
    "epochs": {"type": int},
    "batch_size": {"type": int, "help": "by default, the full batch"},
    "eps": {"type": float, "help": "Adam's epsilon"},
    "weight_decay": {"type": float},
    "init": {"choices": STARTS},
    "init_scale": {"type": float},
    "dtype": {"choices": ("float32", "float64")},
    "device": {"help": "a torch device"},
}
RUNS: dict[str, dict[str, Any]] = {
    "runs": {"type": int, "help": "40 by default"},
    "seed": {"type": int, "help": "0 by default"},
    "jobs": {"type": int, "help": "worker processes"},
}

# How to know each file that this command writes, or wrote in an earlier release.
COLUMNS = re.compile(rb"run,.*,gap,training_loss,validation_loss,unseen_loss,diverged\r?\n")
OUTPUTS: dict[str, Callable[[bytes], bool]] = {
    "ratings.csv": lambda content: bool(COLUMNS.match(content)),
    "ratings.html": lambda content: b'"meta":"Bars give the mean rating of each probe' in content,
    "result.npz": lambda content: holds(content, "result"),
}


def add_commands(commands: Any) -> None:
    """Add the command."""
    command = commands.add_parser("run", help="do one experiment, and write a table and a figure")
    command.set_defaults(action=_run, resumes=True)
    command.add_argument("--code", choices=FAMILIES, default="one-hot", help="default: one-hot")
    command.add_argument(
        "--preset", choices=PRESETS, default="glickman2025", help="the network that flags alter"
    )
    command.add_argument(
        "--out", type=Path, default=Path("ietools-run"), help="a folder (default: ietools-run)"
    )
    for title, flags in {"code": CODE, "task": TASK, "network": NETWORK, "runs": RUNS}.items():
        group = command.add_argument_group(title)
        for name, options in flags.items():
            group.add_argument(f"--{name.replace('_', '-')}", **options)


def _given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _check(out: Path) -> None:
    for name, is_ours in OUTPUTS.items():
        check_replaceable(out / name, "--out", is_ours)


def _run(arguments: Namespace) -> None:
    family, settings = FAMILIES[arguments.code], _given(arguments, CODE)
    for name in settings:
        if name not in (field.name for field in dataclasses.fields(family)):
            takers = " or ".join(key for key, other in FAMILIES.items() if hasattr(other, name))
            raise ValueError(f"--{name} does not apply to {arguments.code}; add --code {takers}")
    out: Path = arguments.out
    _check(out)
    result = run(
        family(**settings),
        dataclasses.replace(PRESETS[arguments.preset], **_given(arguments, NETWORK)),
        task=Task(**_given(arguments, TASK)),
        cache=out / "cache",
        **_given(arguments, RUNS),
    )
    contents = {
        out / "ratings.csv": result.table().to_csv().encode(),
        out / "ratings.html": plots.ratings(result, height=480).to_html().encode(),
        out / "result.npz": pack(result),
    }
    with locked(out / "cache"):  # or two commands might leave a mixture
        _check(out)  # again, since training takes time
        write_together(contents)
    print(result.summary().to_string(float_format="{:.3f}".format))
    print(f"\nWrote ratings.csv, ratings.html and result.npz in {out}")
