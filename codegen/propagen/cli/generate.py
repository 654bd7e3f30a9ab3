"""`propagen generate`."""

from pathlib import Path

import click

from propagen.backends.options import BACKENDS, EXTRAS
from propagen.cli import options
from propagen.cli.progress import Progress
from propagen.cli.writing import write_and_report
from propagen.notes import note
from propagen.project.model_options import ModelOptions
from propagen.project.modules import Module, build
from propagen.project.safe_writes import refuse_foreign, refuse_inputs


@click.command("generate")
@click.argument("network", type=options.FILE, required=False)
@click.option(
    "-o", "--output", type=options.FILE, help="The file to write; - prints the module."
)
@click.option(
    "--backend",
    type=click.Choice(list(BACKENDS), case_sensitive=False),
    help="By default mathematica for a .wl or .m file, and otherwise python.",
)
@click.option(
    "--with",
    "extras",
    multiple=True,
    metavar=",".join(EXTRAS),
    help="Optional functions to include.",
)
@options.target_option
@options.observable_option
@options.model_options
@options.project_option
@options.force_option
def command(
    network: Path | None,
    output: Path | None,
    backend: str | None,
    extras: tuple[str, ...],
    targets: tuple[str, ...],
    observables: tuple[str, ...],
    model: ModelOptions,
    project: Path | None,
    force: bool,
) -> None:
    """Write a standalone module for NETWORK.

    Without NETWORK, write every module that the project file lists.
    """
    if network is None:
        from propagen.project.project_file import read_project

        if any(
            [output, backend, extras, targets, observables, model != ModelOptions()]
        ):
            raise click.UsageError(
                "these options need a NETWORK; without one, the project file decides"
            )
        _write(read_project(project), force)
        return
    if project:
        raise click.UsageError("give a NETWORK or --project, not both")
    if output is None:
        raise click.UsageError("name the file to write with -o")
    chosen = frozenset(" ".join(extras).replace(",", " ").split())
    module = Module(
        network, output, backend, chosen, targets or None, observables or None, model
    )
    if output == options.STANDARD_STREAM:
        click.echo(_contents([module])[output], nl=False)
    else:
        _write([module], force)


def _write(modules: list[Module], force: bool) -> None:
    outputs = [module.output for module in modules]
    refuse_inputs(outputs, [module.network for module in modules])
    if not force:
        refuse_foreign(outputs)
    write_and_report(_contents(modules))


def _contents(modules: list[Module]) -> dict[Path, bytes]:
    contents = {}
    with Progress() as progress:
        for module in modules:
            built = build(module, progress)
            contents[module.output] = built.text.encode()
            if built.would_gain_from_numpy:
                how = 'backend = "numpy"' if module.place else "--backend numpy"
                note(f"{module.output} would run much faster with {how}")
    return contents
