"""A recording as tables, pictures, films and a page."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from .formats import export as export
    from .scenery import draw_terrain as draw_terrain

# Imported on first use, so that writing a table does not wait for Matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"formats": ["export"], "scenery": ["draw_terrain"]}
)
