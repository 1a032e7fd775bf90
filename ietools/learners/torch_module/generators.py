"""Seed the random generators for a run, and watch which generators a user's code draws from."""

import gc
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

import numpy as np
import torch
from numpy.random import BitGenerator, SeedSequence, mtrand
from torch.overrides import TorchFunctionMode

from ietools.learners import engine
from ietools.learners.seeding import seeded_globals

Generator = torch.Generator | BitGenerator | random.Random


@contextmanager
def seeded(seed: int, device: str) -> Iterator[None]:
    """Seed the global generators of torch, NumPy, Python and the device, and restore them after.

    The default precision is float32 meanwhile, as it is in a worker.
    """
    place = torch.device(device)
    others = [] if place.type == "cpu" else [place]
    with (
        seeded_globals(seed),
        engine.training(),
        torch.random.fork_rng(others, device_type=place.type),
    ):
        dtype = torch.get_default_dtype()
        try:
            for other in others:
                state = torch.Generator(other).manual_seed(seed % 2**64).get_state()
                getattr(torch, other.type).set_rng_state(state, other)
            torch.set_default_dtype(torch.float32)
            yield
        finally:
            torch.set_default_dtype(dtype)


def state(generator: Generator) -> bytes:
    """What a generator will draw next, in a form that can be compared."""
    if isinstance(generator, torch.Generator):
        return generator.get_state().numpy().tobytes()
    if isinstance(generator, BitGenerator):
        return pickle.dumps(generator.state)
    return pickle.dumps(generator.getstate())


def global_generators() -> list[Generator]:
    """The generators that `torch.rand`, `numpy.random.rand` and `random.random` draw from."""
    return [torch.default_generator, mtrand.get_bit_generator(), vars(random)["_inst"]]


def other_generators() -> list[Generator]:
    """Every other generator of NumPy's or Python's that exists now."""
    kinds = {random.Random, *BitGenerator.__subclasses__()}
    found = [thing for thing in gc.get_objects() if type(thing) in kinds]
    return [generator for generator in found if generator not in global_generators()]


@contextmanager
def watching() -> Iterator[set[bytes]]:
    """Collect the states that generators pass through, the user's own generators included.

    Two runs draw the same numbers if they have a state in common. Values could not show that,
    since weights from a fixed seed look just like pretrained ones.
    """
    states: set[bytes] = set()
    made: list[Generator] = []

    def notice(frame: FrameType, event: str, _: object) -> None:
        if "seed" in frame.f_code.co_names:  # it may seed a generator, and restore it later
            states.update(map(state, global_generators()))
        if event == "call":
            made.extend(_being_made(frame))

    compiler = sys.modules.get("torch._dynamo")  # it would try to compile the watchers too
    profiler: Any = sys.getprofile()
    sys.setprofile(notice)
    try:
        with (
            compiler.config.patch(disable=True) if compiler else nullcontext(),
            _TorchDraws(states),
        ):
            yield states
    finally:
        if hasattr(profiler, "enable"):  # cProfile must restore itself
            profiler.enable()
        else:
            sys.setprofile(profiler)
    states.update(map(state, made + global_generators()))


def _being_made(frame: FrameType) -> list[Generator]:
    """The generator of Python's or NumPy's that this call helps to make, if any."""
    if frame.f_code is random.Random.seed.__code__:
        return [frame.f_locals["self"]]
    # NumPy's generators are compiled, but each passes its SeedSequence through one Python wrapper.
    if frame.f_globals.get("__name__") == np.errstate.__call__.__module__:
        sequences = [a for a in frame.f_locals.get("args", ()) if isinstance(a, SeedSequence)]
        if sequences:
            return [g for g in gc.get_referrers(*sequences) if issubclass(type(g), BitGenerator)]
    return []


class _TorchDraws(TorchFunctionMode):
    """Records the state from which each of torch's random functions draws."""

    def __init__(self, states: set[bytes]) -> None:
        self.states = states

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        sources = [kwargs.get("generator") or torch.default_generator]
        sources += torch.cuda.default_generators
        before = set(map(state, sources))
        result = func(*args, **kwargs)
        self.states |= before - set(map(state, sources))
        return result
