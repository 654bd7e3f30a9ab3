"""Python before 3.11.5, Debian 12's among them, misreads a group under `*+` or `++`."""

import re
from pathlib import Path

import propagen
from propagen.readers.patterns import OR_STOP

UNGUARDED_GROUP = re.compile(r"(?<!\{OR_STOP\})(?<!\\)\)[*+?]\+")


def test_a_guarded_group_gives_back_its_failed_try():
    assert re.match(rf"(?:ab?c{OR_STOP})*+", "aca")[0] == "ac"
    assert re.match(rf"(?:(?!C).{OR_STOP})++", "ABC")[0] == "AB"


def test_every_possessive_group_is_guarded():
    unguarded = [
        f"{path.name}: {line}"
        for path in Path(propagen.__file__).parent.rglob("*.py")
        for line in path.read_text(encoding="utf-8").splitlines()
        if UNGUARDED_GROUP.search(line)
    ]
    assert unguarded == []
