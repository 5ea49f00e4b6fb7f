from .formats import export as export
from .scenery import draw_terrain as draw_terrain
from .set_up import draw_set_up as draw_set_up
