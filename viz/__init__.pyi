from .dashboard import notebook_view as notebook_view, serve as serve
from .exports import draw_set_up as draw_set_up, export as export
from .reports import write_report as write_report
