"""Time ietools beside other tools, in one run: python benchmarks/speed.py [PART ...]"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import contenders
import jax_peer
import joblib
import numpy as np
import pandas as pd
import psutil
import threadpoolctl
import torch

import ietools as ie

SOURCE_STUDIES = (
    "standard aab three-noises noise active-bits dimension large-noise distances extreme-codes "
    "tupper2016 brugiapaglia2022"
)


def race(entrants: dict[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Return each one's best time. They take turns, so that a slow spell hurts all alike."""
    best = dict.fromkeys(entrants, float("inf"))
    for _ in range(rounds):
        for name, work in entrants.items():
            start = time.perf_counter()
            work()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def peer(stack: ExitStack, network: ie.MLP) -> dict[str, Callable[[], object]]:
    """JAX at two sizes of stack. Each is compiled here, and must give the gap that we give."""
    experiment = ie.Experiment(contenders.CODE, network, runs=100)
    pool, epochs = stack.enter_context(jax_peer.processes()), tuple(network.checkpoints())
    ours = ie.sweep({"ours": experiment}, progress=False)["ours"]
    entrants: dict[str, Callable[[], object]] = {}
    for size in (1, 2) if network.hidden[0] > 100 else (10, 25):
        train = partial(jax_peer.ratings, pool, experiment, epochs, size)
        theirs = replace(ours, ratings=pd.DataFrame(train(), columns=ours.ratings.columns))
        np.testing.assert_allclose(theirs.gap.mean, ours.gap.mean, atol=0.01)
        entrants[f"JAX, stacks of {size}"] = train
    return entrants


def networks(width: int) -> None:
    """100 networks. The slower tools train a few, and their time is scaled to 100."""
    cores, few, network = joblib.cpu_count(), 3, ie.MLP((width, width))
    engine = partial(ie.run, contenders.CODE, network, runs=100, progress=False)
    others: dict[str, Callable[[], object]] = {
        f"plain torch loop, threads={threads}": partial(contenders.plain_loop, width, few, threads)
        for threads in sorted({1, 2, cores})
    }
    others["scikit-learn"] = partial(contenders.scikit_learn, width, few)
    if find_spec("keras"):
        others["Keras 3"] = partial(contenders.keras_fit, width, few)
    square = torch.randn(4096, 4096)
    products: dict[str, Callable[[], object]] = {
        "torch": lambda: square @ square,
        "numpy": lambda: square.numpy() @ square.numpy(),
    }
    ours: dict[str, Callable[[], object]] = {"ietools": engine}
    ours["ietools, jobs=1"] = partial(engine, jobs=1)
    with ExitStack() as stack:
        peers = peer(stack, network) if find_spec("jax") else {}
        times = race(ours | peers | others | products)

    print(f"\n100 networks with two hidden layers of {width}, on {cores} cores")
    for name in ours | peers | others:
        seconds = times[name] * (100 / few if name in others else 1)
        print(f"  {name:30} {seconds:7.2f} s  {seconds / times['ietools']:6.2f} x ietools")
    if "Keras 3" not in others or not peers:
        print("  To add Keras 3 and JAX: pip install keras jax")
    # A step takes three products with each matrix, but only two with the first.
    flops = 100 * contenders.EPOCHS * 2 * 72 * (2 * 52 * width + 3 * width**2 + 3 * width)
    rate, peak = flops / times["ietools"], 2 * 4096**3 / min(times[name] for name in products)
    print(f"  ietools: {rate / 1e9:.0f} GFLOP/s, {rate / peak:.0%} of a peak of {peak / 1e9:.0f}")


def modules() -> None:
    """100 of a user's own modules, on one core. The plain loop's time is scaled from a few."""
    few, learner = 10, ie.Torch(contenders.small_module, epochs=contenders.EPOCHS)
    ours = partial(ie.run, contenders.CODE, learner, runs=100, jobs=1, progress=False)
    plain = partial(contenders.module_loop, few)
    np.testing.assert_allclose(ours().ratings["YY"][:few], plain(), atol=0.02)
    times = race({"ours": ours, "plain": plain})
    loop = times["plain"] * 100 / few
    print("\n100 torch modules with two hidden layers of 32, on one core")
    print(
        f"  ie.Torch {times['ours']:.2f} s, plain torch loop {loop:.2f} s: "
        f"{loop / times['ours']:.1f} x, same ratings"
    )


def swaps() -> None:
    """10,000 swap distances. Most 3-of-26 codes are singular."""
    print("\n10,000 swap distances")
    for family in (ie.Distributed(active=3), ie.NoisyOneHot(0.1)):
        codes = np.stack([family.draw(seed).matrix for seed in range(10_000)])
        fast, slow = partial(ie.swap_distances, codes), partial(contenders.pinv_loop, codes)
        np.testing.assert_allclose(fast(), slow(), rtol=1e-6, atol=1e-9, equal_nan=True)
        times = race({"closed": fast, "pinv": slow})
        print(
            f"  {type(family).__name__:12} closed form {times['closed']:.2f} s, pinv "
            f"{times['pinv']:.2f} s: {times['pinv'] / times['closed']:.1f} x, same answers"
        )


def watch(name: str, *arguments: str) -> None:
    """Time a fresh Python, and find the most memory that it and its workers hold together."""
    start, most = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            usage = [member.memory_full_info() for member in family]
            # Where the system can, count the libraries that the processes share only once.
            most = max(most, sum(getattr(used, "pss", used.rss) for used in usage))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"{name} failed")
    print(f"  {name:30} {time.perf_counter() - start:7.1f} s  {most / 1e6:6.0f} MB")


def scale() -> None:
    """Ten times the runs, start-up included."""
    print("\nNetworks of width 32, from a cold start")
    for runs in (20, 500, 5000):
        script = f"import ietools as ie; ie.run(ie.Distributed(), ie.MLP((32, 32)), runs={runs})"
        watch(f"{runs} runs", "-c", script)


def heaviest() -> None:
    """The experiment that needs the most memory, on every core."""
    print("\nThree layers of 1,024 with L-BFGS")
    network = "ie.MLP((1024,) * 3, 'tanh', optimizer='lbfgs', epochs=100, init='torch')"
    watch("6 runs", "-c", f"import ietools as ie; ie.run(ie.OneHot(), {network}, runs=6, jobs=-1)")


def figures() -> None:
    """Every figure of the sources, into an empty folder."""
    print("\nEvery figure of the sources")
    with tempfile.TemporaryDirectory() as folder:
        watch("reproduce", "-m", "ietools", "reproduce", *SOURCE_STUDIES.split(), "--dir", folder)


PARTS: dict[str, Callable[[], None]] = {
    "wide": partial(networks, 256),
    "narrow": partial(networks, 32),
    "modules": modules,
    "swaps": swaps,
    "scale": scale,
    "heaviest": heaviest,
    "figures": figures,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all but figures)"
    )
    chosen = parser.parse_args().parts or list(PARTS)[:-1]
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part named {', '.join(unknown)}")
    blas = [pool for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"]
    print(
        f"Instructions: {torch.backends.cpu.get_cpu_capability()}. NumPy's products: "
        + ", ".join({f"{pool['internal_api']} for {pool.get('architecture')}" for pool in blas})
    )
    for part in chosen:
        PARTS[part]()
