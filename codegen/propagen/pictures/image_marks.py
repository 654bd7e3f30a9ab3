"""Puts the marker in an image, which allows the file to be replaced."""

import struct
import zlib

from propagen.saving.marker import MARKER

_PNG_HEADER_BYTES = 33


def marked_svg(image: bytes) -> bytes:
    """The marker must be on the first line, so the XML declaration has to go."""
    return f"<!-- {MARKER} -->\n".encode() + image[image.index(b"<svg") :]


def marked_png(image: bytes) -> bytes:
    text = b"Comment\0" + MARKER.encode()
    body = b"tEXt" + text
    chunk = struct.pack(">I", len(text)) + body + struct.pack(">I", zlib.crc32(body))
    return image[:_PNG_HEADER_BYTES] + chunk + image[_PNG_HEADER_BYTES:]
