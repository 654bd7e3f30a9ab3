"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from propagen.errors import InputError
from propagen.project.model_options import ModelOptions
from propagen.readers.findings import NamedValue, read_pairs

Command = Callable[..., None]

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
STANDARD_STREAM = Path("-")

target_option = click.option(
    "-t",
    "--target",
    "targets",
    multiple=True,
    metavar="X",
    help="A variable to ask about. Repeatable.",
)
observable_option = click.option(
    "--observable",
    "observables",
    multiple=True,
    metavar="X",
    help="A variable that may be observed; by default, all. Repeatable.",
)
given_option = click.option(
    "--given",
    multiple=True,
    metavar="X=x",
    help="A finding that always holds in the generated file. Repeatable.",
)
given_files_option = click.option(
    "--findings",
    "findings_files",
    multiple=True,
    type=FILE,
    help="Take findings that always hold from a JSON object, or a UAI .evid file.",
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="Give a parameter a value. Repeatable.",
)
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that propagen did not generate."
)
project_option = click.option(
    "--project",
    type=FILE,
    help="The project file; by default the nearest propagen.toml or pyproject.toml.",
)


class FindingsFile(str):
    """The path of `--findings`, among the texts of `-e`."""

    @functools.cached_property
    def pairs(self) -> list[NamedValue]:
        """Read once, since the file may be a pipe."""
        return read_pairs(Path(self))


def evidence_option(command: Command) -> Command:
    """Adds `-e` and `--findings`, passed together as `findings`."""

    @click.option(
        "-e",
        "--evidence",
        "findings",
        multiple=True,
        metavar="X=x",
        help="A finding: X=x, one of 'X=a|b', 'X!=a', or a reading such as Age=25. "
        "Repeatable.",
    )
    @click.option(
        "--findings",
        "findings_files",
        multiple=True,
        type=FILE,
        help="Take findings from a JSON object, or from a UAI .evid file.",
    )
    @functools.wraps(command)
    def with_findings(
        findings: tuple[str, ...], findings_files: tuple[Path, ...], **rest: Any
    ) -> None:
        command(findings=(*map(FindingsFile, findings_files), *findings), **rest)

    return with_findings


def format_option(*others: str) -> Callable[[Command], Command]:
    """Adds `--format text|json|...`, passed as `output_format`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", *others], case_sensitive=False),
        default="text",
        help="How to print the result; text by default.",
    )


def model_options(command: Command) -> Command:
    """Adds the options that change what is read from a file, passed as `model`."""

    @click.option(
        "--param",
        "entries",
        multiple=True,
        metavar="NAME=ENTRY",
        help="Make a parameter of an entry, 'q=P(B=0 | A=1)', or of each entry of a "
        "table, 'h=P(B | *)'. Repeatable.",
    )
    @click.option(
        "--range",
        "ranges",
        multiple=True,
        metavar="NAME=LOW:HIGH",
        help="A parameter's interval; 0:1 unless given. Repeatable.",
    )
    @click.option("--normalize", is_flag=True, help="Rescale rows that hold counts.")
    @click.option(
        "--slices",
        type=click.IntRange(min=1),
        metavar="N",
        help="Unroll a dynamic network to N time slices; by default, the file's own.",
    )
    @click.option(
        "--do",
        multiple=True,
        metavar="X=x",
        help="Set a variable from outside, so that its parents no longer bear on it. "
        "Repeatable.",
    )
    @functools.wraps(command)
    def with_model(
        entries: tuple[str, ...],
        ranges: tuple[str, ...],
        normalize: bool,
        slices: int | None,
        do: tuple[str, ...],
        **rest: Any,
    ) -> None:
        pairs = [_assignment(text, "--param", "NAME=P(X=x | Y=y)") for text in entries]
        intervals = {
            name: _interval(name, text)
            for name, text in assignments(ranges, "--range", "NAME=LOW:HIGH").items()
        }
        model = ModelOptions(tuple(pairs), intervals, normalize, slices, do)
        command(model=model, **rest)

    return with_model


def network_argument(command: Command) -> Command:
    """Adds NETWORK and the model options, passed together as a `network`."""

    @click.argument("path", metavar="NETWORK", type=FILE)
    @model_options
    @functools.wraps(command)
    def with_network(path: Path, model: ModelOptions, **rest: Any) -> None:
        command(network=model.read(path), **rest)

    return with_network


def assignments(texts: Iterable[str], option: str, form: str) -> dict[str, str]:
    """Several `NAME=TEXT`, none of which contradicts another."""
    return _consistent((_assignment(text, option, form) for text in texts), option)


def subjects(texts: Iterable[str], option: str, form: str) -> dict[str, str]:
    """Likewise `SUBJECT=TEXT`, where the subject may hold `=` itself."""
    pairs = (_last_assignment(text, option, form) for text in texts)
    return _consistent(pairs, option)


def refuse_unused(given: Mapping[str, object], reason: str) -> None:
    for option, value in given.items():
        if value not in (None, False, ()):
            raise InputError(f"{option} {reason}")


def _consistent(pairs: Iterable[tuple[str, str]], option: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise InputError(f"{option}: {name} is both {found[name]} and {value}")
    return found


def _last_assignment(text: str, option: str, form: str) -> tuple[str, str]:
    subject, _, value = (part.strip() for part in text.rpartition("="))
    if not (subject and value):
        raise InputError(f"{option}: expected {form}, not {text!r}")
    return subject, value


def _assignment(text: str, option: str, form: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name.isidentifier() and value):
        raise InputError(f"{option}: expected {form}, not {text!r}")
    return name, value


def _interval(name: str, text: str) -> tuple[str, str]:
    low, _, high = (part.strip() for part in text.partition(":"))
    if not (low and high):
        raise InputError(f"--range: expected {name}=LOW:HIGH, not '{name}={text}'")
    return low, high
