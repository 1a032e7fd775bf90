"""Seed the global random generators for a user's code, and leave them as they were."""

import random
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

import numpy as np

_TURN = threading.RLock()  # threads share the global generators, so they take turns


@contextmanager
def seeded_globals(seed: int, *, in_turn: bool = True) -> Iterator[None]:
    """Seed the generators of Python and NumPy, and that of torch if it is loaded."""
    with _TURN if in_turn else nullcontext(), ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        random.seed(seed)
        restore.callback(np.random.set_state, np.random.get_state())
        np.random.seed(seed % 2**32)
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(seed % 2**64)  # torch.manual_seed seeds every GPU
        yield


def torch_drew_unseeded(seed: int) -> bool:
    """After code that may have been the first to import torch: did it draw without this seed?"""
    torch = sys.modules.get("torch")
    if torch is None or torch.initial_seed() == seed:
        return False
    unused = torch.Generator().manual_seed(torch.initial_seed())
    return not unused.get_state().equal(torch.get_rng_state())
