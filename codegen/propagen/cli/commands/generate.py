"""`propagen generate`."""

from pathlib import Path

import click

from propagen.backends.options import BACKENDS, EXTRAS, FUNCTION_EXTRAS
from propagen.cli import options
from propagen.cli.printing import print_json
from propagen.cli.progress import ProgressBar
from propagen.cli.writing import write_and_report
from propagen.notes import note
from propagen.project.model_options import ModelOptions
from propagen.project.modules import Module, build_all
from propagen.project.support_file import refuse_stranding
from propagen.saving.safe_writes import refuse_foreign, refuse_inputs, write_all


@click.command("generate")
@click.argument("network", type=options.FILE, required=False)
@click.option(
    "-o", "--output", type=options.FILE, help="The file to write; - prints the module."
)
@click.option(
    "--backend",
    type=click.Choice(list(BACKENDS), case_sensitive=False),
    help="By default the one that the file's ending implies.",
)
@click.option(
    "--function",
    metavar="NAME",
    help="Write one plain function, for the targets given the observables.",
)
@click.option(
    "--with",
    "extras",
    multiple=True,
    metavar="EXTRA",
    help=f"Add {', '.join(EXTRAS)} to a module; {', '.join(FUNCTION_EXTRAS)} to a function.",
)
@click.option(
    "--unroll/--no-unroll",
    default=None,
    help="Write a function's multiplications out, or print loops. By default its size decides.",
)
@click.option("--numeric", is_flag=True, help="Leave out formulas.")
@click.option("--header", metavar="TEXT", help="A comment for the top of the file.")
@click.option(
    "--support",
    type=options.FILE,
    help="Write the support code to this file, which the module imports.",
)
@options.target_option
@options.observable_option
@options.given_option
@options.given_files_option
@options.model_options
@options.project_option
@options.force_option
@options.format_option()
def command(
    network: Path | None,
    output: Path | None,
    backend: str | None,
    function: str | None,
    extras: tuple[str, ...],
    unroll: bool | None,
    numeric: bool,
    header: str | None,
    support: Path | None,
    targets: tuple[str, ...],
    observables: tuple[str, ...],
    given: tuple[str, ...],
    findings_files: tuple[Path, ...],
    model: ModelOptions,
    project: Path | None,
    force: bool,
    output_format: str,
) -> None:
    """Write a standalone module or function for NETWORK.

    Without NETWORK, write every module that the project file lists.
    """
    if network is None:
        from propagen.project.project_file import read_project

        of_file = [output, backend, function, extras, numeric, header, support]
        of_file.append(unroll is not None)
        of_question = [targets, observables, given, findings_files]
        if any(of_file) or any(of_question) or model != ModelOptions():
            raise click.UsageError(
                "these options need a NETWORK; without one, the project file decides"
            )
        _write(read_project(project), force, output_format)
        return
    if project:
        raise click.UsageError("give a NETWORK or --project, not both")
    if output is None:
        raise click.UsageError("name the file to write with -o")
    chosen = frozenset(" ".join(extras).replace(",", " ").split())
    module = Module(
        network,
        output,
        backend,
        chosen,
        targets or None,
        observables or None,
        model,
        numeric=numeric,
        header=header,
        support=support,
        function=function,
        unroll=unroll,
        given=given,
        findings=findings_files,
    )
    if output != options.STANDARD_STREAM:
        _write([module], force, output_format)
    elif support:
        raise click.UsageError("--support needs a file to write, and not -o -")
    elif output_format == "json":
        raise click.UsageError("--format json needs a file to write, and not -o -")
    else:
        click.echo(_contents([module])[output], nl=False)


def _write(modules: list[Module], force: bool, output_format: str) -> None:
    outputs = [module.output for module in modules]
    outputs += [module.support for module in modules if module.support]
    inputs = [path for m in modules for path in (m.network, *m.findings)]
    refuse_inputs(outputs, inputs)
    for module in modules:
        module.options()  # --force would not cure these errors, so they come first.
    if not force:
        refuse_foreign(outputs)
    contents = _contents(modules)
    if not force:
        refuse_stranding({m.support for m in modules if m.support}, contents)
    if output_format == "json":
        written = write_all(contents)
        unchanged = [path for path in contents if path not in written]
        print_json({"written": _names(written), "unchanged": _names(unchanged)})
    else:
        write_and_report(contents)


def _names(paths: list[Path]) -> list[str]:
    return [path.as_posix() for path in paths]


def _contents(modules: list[Module]) -> dict[Path, bytes]:
    with ProgressBar() as progress:
        files = build_all(modules, progress)
    for module in modules:
        if estimates := files[module.output].estimates:
            how = 'backend = "numpy"' if module.place else "--backend numpy"
            note(f"{module.output} would run much faster with {how}: {estimates}")
        if files[module.output].would_gain_from_unrolling:
            how = "unroll = true" if module.place else "--unroll"
            note(f"{module.output} would run much faster with {how}, in a longer file")
    return {path: built.text.encode() for path, built in files.items()}
