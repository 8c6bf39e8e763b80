"""Seeds numpy in a worker, without importing it for code that never does."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


def seed_numpy(seed: int) -> None:
    """Seeds `numpy.random` now if it is loaded, and otherwise as soon as it is."""
    if module := sys.modules.get("numpy.random"):
        _seed(module, seed)
    else:
        sys.meta_path.insert(0, _SeedingFinder(seed))


def _seed(module: Any, seed: int) -> None:
    module.seed(seed)
    # A generator that is given no seed, such as `default_rng()`, takes its entropy from this function.
    module.bit_generator.randbits = random.Random(seed).getrandbits


class _SeedingFinder:
    """An import hook that finds `numpy.random` as usual, and seeds it once it has loaded."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_seed(module: Any) -> None:
                load(module)
                _seed(module, self._seed)

            vars(spec.loader)["exec_module"] = load_and_seed
        return spec
