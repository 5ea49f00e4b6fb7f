"""What the exits and the drop's sites are called, on the table and in an option."""

from hueandcry.model import Pick

from .settings import MobSettings
from .state import Layout, Site


def site_pick(site: Site, layout: Layout, settings: MobSettings) -> Pick:
    """An exit, a site for the drop or a car's way out. Any other place is the target's."""
    named = {
        "Exit {}": layout.exits,
        "Site {}": layout.drop_sites,
        "Exit {}, by road": layout.car_exits,
    }
    for name, sites in named.items():
        if site in sites:
            radius = settings.site_radius * layout.inch
            return Pick(name.format(sites.index(site) + 1), place=site.at, radius=radius)
    return Pick("The target", [layout.target or 0])
