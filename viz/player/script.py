"""The player's ES modules and style sheet, each as one text that asks for no other file."""

import json
from pathlib import Path

from hueandcry.model import Json

from ..drawing import CONSTANTS, PALETTE, SHAPES, is_formula

_HERE = Path(__file__).parent

# A module given as text cannot import by a relative path, so each gets a blob URL of its own.
_LINK = """
const urls = {};
const link = (name) => urls[name] ??= URL.createObjectURL(new Blob(
  [sources[name].replace(/from "\\.\\/([\\w-]+\\.js)"/g, (_, other) => `from "${link(other)}"`)],
  { type: "text/javascript" }));
"""


def script(last_line: str) -> str:
    """A module whose `last_line` may `import(link("NAME.js"))`. It is safe in a script element."""
    sources = {file.name: file.read_text("utf-8") for file in sorted(_HERE.glob("js/*.js"))}
    sources |= {"palette.js": f"export default {json.dumps(PALETTE)};", "shapes.js": _shapes()}
    quoted = json.dumps(sources).replace("<", "\\u003c")
    return f"const sources = {quoted};{_LINK}{last_line}"


def _shapes() -> str:
    """shapes.toml as a module. Given the painter's functions, it returns the drawings."""
    functions = [f"it.{k} = ({given}) => {v};" for k, (given, v) in SHAPES["functions"].items()]
    used = {name for _, v in SHAPES["functions"].values() for name in _names(v)}
    drawings = {key: SHAPES[key] for key in ("figures", "marks", "terrain")}
    return (
        f"export const constants = {json.dumps(CONSTANTS)};"
        "export default (it) => { Object.assign(it, constants);"
        f"const {{ {','.join(sorted(used))} }} = it; {''.join(functions)}"
        f"return {_as_code(drawings)}; }};"
    )


def _as_code(value: Json) -> str:
    """Tables and lists of them stay as they are. Any other value becomes a function."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(k)}:{_as_code(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list) and all(isinstance(each, dict) for each in value):
        return f"[{','.join(map(_as_code, value))}]"
    if not is_formula(value):
        return f"()=>{json.dumps(value)}"
    return f"({{{','.join(f'{name}=it.{name}' for name in _names(value))}}})=>{value}"


def _names(formula: str) -> tuple[str, ...]:
    return compile(formula, "shapes.toml", "eval").co_names


def style() -> str:
    """The style sheet."""
    return "".join(file.read_text("utf-8") for file in sorted(_HERE.glob("css/*.css")))
