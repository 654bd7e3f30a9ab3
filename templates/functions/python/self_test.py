"""What a self-test compares."""

import struct
from typing import Any

# --- Pasted from here


def _checksum(tables: list[tuple[list[Any], int]]) -> int:
    """Each table comes with the number of bits that rounding may change."""
    checksum = 0
    for rows, noisy in tables:
        for entry in (entry for row in rows for entry in row):
            bits = int.from_bytes(struct.pack(">d", entry + 0.0), "big")
            bits = (bits + (1 << noisy >> 1)) >> noisy
            checksum = (checksum ^ bits) * 0x100000001B3 % 2**64
            checksum ^= checksum >> 32
    return checksum


def _agree(found: list[Any], known: list[float], margin: float = 1e-150) -> bool:
    return all(abs(x - y) <= 1e-9 * abs(y) + margin for x, y in zip(found, known))
