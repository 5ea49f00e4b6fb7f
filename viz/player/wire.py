"""How data travels to the browser: JSON, then the arrays that it refers to. See js/wire.js."""

import json
import struct

import numpy as np

from hueandcry.model import Json, plain


def pack(data: Json) -> bytes:
    """`data` as one buffer. NumPy arrays arrive as flat typed arrays, and NaN or infinity as null.

    The buffer is a 32-bit length, that many bytes of JSON, and the arrays, each 4-byte aligned.
    """
    arrays = bytearray()

    def refer(value: object) -> Json:
        if not isinstance(value, np.ndarray):
            return plain(value)
        where = {"$array": [value.dtype.name, len(arrays), value.size]}
        arrays.extend(value.tobytes() + bytes(-value.nbytes % 4))
        return where

    text = json.dumps(data, default=refer, separators=(",", ":"))
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None))
    text += " " * (-len(text) % 4)
    return b"".join([struct.pack("<I", len(text)), text.encode(), arrays])
