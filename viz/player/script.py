"""The player's ES modules and style sheet, each as one text that asks for no other file."""

import json
import tomllib
from pathlib import Path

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
    palette = tomllib.loads((_HERE / "palette.toml").read_text("utf-8"))
    sources["palette.js"] = f"export default {json.dumps(palette)};"
    quoted = json.dumps(sources).replace("<", "\\u003c")
    return f"const sources = {quoted};{_LINK}{last_line}"


def style() -> str:
    """The style sheet."""
    return "".join(file.read_text("utf-8") for file in sorted(_HERE.glob("css/*.css")))
