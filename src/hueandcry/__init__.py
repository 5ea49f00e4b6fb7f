"""Hue and Cry: an agent-based simulator of pursuit in crowds."""

from importlib import metadata

import lazy_loader

from . import viz
from .model.game import notebook

# The public API is listed in __init__.pyi and imported on first use, which keeps start-up quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = metadata.version("hueandcry")

notebook.show = lambda game: viz.notebook_view(game)
del lazy_loader, metadata, notebook
