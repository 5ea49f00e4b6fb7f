"""Hue and Cry: an agent-based simulator of pursuit in crowds."""

from typing import Any

import lazy_loader

from . import viz
from .model.game import notebook

# The public API is listed in __init__.pyi and imported on first use, which keeps start-up quick.
_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib import metadata

        return metadata.version("hueandcry")
    return _public(name)


notebook.show = lambda game: viz.notebook_view(game)
del lazy_loader, notebook
