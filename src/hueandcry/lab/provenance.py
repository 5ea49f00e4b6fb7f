"""Notes what a sweep was played with, for a paper's methods section."""

import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version

from pydantic_core import PydanticUndefined, to_jsonable_python

from hueandcry.model import Json, Settings

LIBRARIES = ("mesa", "numpy", "numba", "scipy", "shapely")
"""Those on which a game's digest can depend."""


def versions(more: Iterable[str] = ()) -> dict[str, str]:
    """Of this package, Python and the libraries, with the kind of machine."""
    return {
        "hueandcry": version("hueandcry"),
        "Python": platform.python_version(),
        **{name: version(name) for name in (*LIBRARIES, *more)},
        "platform": f"{platform.system()} {platform.machine()}",
    }


def default_settings(kind: type[Settings]) -> dict[str, Json]:
    """A rulebook's default for each setting by dotted key; None for one that must be given."""
    defaults: dict[str, Json] = {}
    for key, field in kind.model_fields.items():
        default = field.get_default(call_default_factory=True)
        if isinstance(default, Settings):
            defaults |= {info.key: info.value for info in default.describe(f"{key}.")}
        else:
            defaults[key] = None if default is PydanticUndefined else to_jsonable_python(default)
    return defaults


def differences(
    defaults: Mapping[str, Json], values: Mapping[str, Json]
) -> dict[str, tuple[Json, Json]]:
    """The default and the value of each key in which they differ."""
    return {key: (defaults.get(key), it) for key, it in values.items() if it != defaults.get(key)}
