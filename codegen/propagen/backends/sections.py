"""The headings that divide a generated file, and the parts that they make."""

import re

LINE_LENGTH = 88
PARTS = ("model", "messages", "support")

_HEADING = re.compile(
    r"^(?:#|//) --- (.+?) -{3,}\n"
    r"|^\(\* (Parameters|Gates as Small Tables|Potential Functions|Public Functions) \*\)\n",
    re.MULTILINE,
)
# All other sections are support code, as is the text above the first.
_PART_OF_SECTION = {
    "Variables and parameters": "model",
    "Probability tables": "model",
    "Messages": "messages",
    "Self-test": "messages",
    # In a Mathematica package.
    "Parameters": "model",
    "Gates as Small Tables": "messages",
    "Potential Functions": "messages",
}


def heading(title: str, comment: str = "#") -> str:
    return f"{comment} --- {title} ".ljust(LINE_LENGTH, "-")


def parts_of(text: str) -> dict[str, str]:
    """The text of each of `PARTS`."""
    top, *pieces = _HEADING.split(text)
    parts = dict.fromkeys(PARTS, "") | {"support": top}
    for title, package_title, body in zip(pieces[::3], pieces[1::3], pieces[2::3]):
        parts[_PART_OF_SECTION.get(title or package_title, "support")] += body
    return parts
