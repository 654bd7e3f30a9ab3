"""What a user chooses about a module, beyond its network."""

import keyword
import sys
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from propagen.errors import InputError
from propagen.runtime import unknown_name


class Backend(NamedTuple):
    # Under propagen.backends; it offers render(plan, options).
    module: str
    endings: tuple[str, ...]


# An ending implies the first back end that lists it.
BACKENDS = {
    "python": Backend("python", (".py", ".pyw")),
    "numpy": Backend("python", (".py", ".pyw")),
    "mathematica": Backend("mathematica", (".wl", ".m", ".wls")),
    "javascript": Backend("functions", (".js", ".mjs", ".d.ts", ".d.mts")),
    "c": Backend("functions", (".c", ".h")),
}
EXTRAS = ("analysis", "diagnosis", "sessions")
FUNCTION_EXTRAS = ("probability", "self-test")


@dataclass(frozen=True)
class Options:
    backend: str = "python"
    extras: frozenset[str] = frozenset()
    # The output file's stem, for languages whose packages are named inside the file.
    name: str | None = None
    # Leaves out formulas, and all that serves them.
    numeric: bool = False
    # A comment for the top of the file, such as a copyright notice.
    header: str | None = None
    # The name of the network's file, without its folder.
    source: str | None = None
    # The dotted name under which the module imports shared support code.
    support: str | None = None
    # Asks for one plain function of this name, in place of a module.
    function: str | None = None
    # Makes a function in C `static inline`, as a header file needs.
    inline: bool = False
    # Whether a function is written out, or in loops. With None, its size decides.
    unroll: bool | None = None
    # Asks for the TypeScript declarations of a function in JavaScript.
    declarations: bool = False

    def __post_init__(self) -> None:
        if self.backend not in BACKENDS:
            raise InputError(unknown_name("back end", self.backend, BACKENDS))
        if unknown := self.extras.difference(EXTRAS, FUNCTION_EXTRAS):
            known = FUNCTION_EXTRAS if self.function else EXTRAS
            raise InputError(unknown_name("extra", min(unknown), known))
        if self.function is not None:
            self._check_function()
        elif BACKENDS[self.backend].module == "functions":
            raise InputError(f"the {self.backend} back end needs a `function` name")
        else:
            self._refuse_function_options()
        if self.declarations and self.backend != "javascript":
            raise InputError("`declarations` is for functions in JavaScript")
        if self.inline and self.backend != "c":
            raise InputError("`inline` is for functions in C")
        if self.backend == "mathematica":
            self._refuse_module_options("a Mathematica package")
        if self.numeric and "analysis" in self.extras:
            raise InputError("analysis needs the formulas that `numeric` leaves out")
        if self.support is not None and not is_importable(self.support):
            raise InputError(f"support: Python cannot import {self.support!r}")
        if (top := (self.support or "").partition(".")[0]) in sys.stdlib_module_names:
            raise InputError(
                f"support: {top!r} is a module of Python's standard library; "
                "choose another name"
            )

    @property
    def module(self) -> str:
        return "functions" if self.function else BACKENDS[self.backend].module

    def _check_function(self) -> None:
        if not self.function:
            raise InputError("`function` needs a name")
        if self.backend in ("numpy", "mathematica"):
            raise InputError(
                f"the {self.backend} back end writes no functions; python, javascript "
                "and c do"
            )
        if misplaced := self.extras.intersection(EXTRAS):
            raise InputError(
                f"`with` {min(misplaced)} is for Python modules; a function takes "
                f"{' and '.join(FUNCTION_EXTRAS)}"
            )
        self._refuse_module_options("a function")

    def _refuse_function_options(self) -> None:
        if misplaced := self.extras.intersection(FUNCTION_EXTRAS):
            raise InputError(f"`with` {min(misplaced)} is for a `function`")
        if self.unroll is not None:
            raise InputError("`unroll` is for a `function`")

    def _refuse_module_options(self, output: str) -> None:
        for option in ("numeric", "support"):
            if getattr(self, option):
                raise InputError(f"`{option}` is for Python modules, not for {output}")


def is_importable(dotted_name: str) -> bool:
    return all(
        part.isidentifier()
        and not keyword.iskeyword(part)
        and unicodedata.is_normalized("NFKC", part)
        for part in dotted_name.lstrip(".").split(".")
    )
