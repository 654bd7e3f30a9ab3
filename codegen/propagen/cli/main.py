"""The `propagen` command: finds the subcommand, and turns bad input into status 2."""

import importlib
import io
import logging
import sys
from typing import Any

import click

from propagen.cli.printing import print_status
from propagen.planner.limits import PlanTooLarge
from propagen.text.names import printable

# Each subcommand is `command` in the module of its name, imported only when it runs.
COMMANDS = {
    "generate": "Write a standalone module, or all those of the project file.",
    "check": "Fail, with a diff, when a generated module is stale.",
    "diff": "Show what changed between two networks, and how far answers moved.",
    "explain": "Show the cliques, the messages and the cost.",
    "query": "Print marginals, as formulas or as numbers.",
    "bounds": "Bound a probability over the ranges of the parameters.",
    "sensitivity": "Rank parameters and table entries by their influence on a probability.",
    "tune": "Find the smallest change that makes a probability reach a threshold.",
    "uncertainty": "Show how uncertain parameters spread a probability.",
    "diagnose": "Explain a case, and say which finding to look for next.",
    "decide": "Find the best policy, and the thresholds at which it changes.",
    "report": "Write one HTML page on which a reader can try the network.",
    "score": "Add the marginals of the targets to each row of a CSV file.",
    "fit": "Estimate the parameters or the tables from a CSV file of cases.",
    "sample": "Draw cases from a network, given any evidence.",
    "convert": "Save a network in another format.",
}


class Refusal(click.ClickException):
    exit_code = 2

    def format_message(self) -> str:
        return "\n".join(map(printable, self.message.split("\n")))


class NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_status(record.getMessage())


_NOTE_PRINTER = NotePrinter()


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"propagen.cli.commands.{cmd_name}")
        command: click.Command = module.command
        return command

    def format_commands(
        self, ctx: click.Context, formatter: click.HelpFormatter
    ) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly, as `propagen ... | head` expects.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise Refusal(f"{place}{error.strerror or error}") from None
        except PlanTooLarge as error:
            command = self.get_command(ctx, ctx.invoked_subcommand or "") or self
            options = {spelling for one in command.params for spelling in one.opts}
            raise Refusal(error.with_advice(options)) from None
        # Generated modules cannot import InputError, so they raise plain ValueErrors.
        except ValueError as error:
            raise Refusal(str(error)) from None
        except MemoryError:
            raise Refusal("out of memory; ask about fewer variables") from None


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="propagen", prog_name="propagen")
def main() -> None:
    """Generate standalone inference code for a Bayesian network, and question it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.getLogger("propagen").addHandler(_NOTE_PRINTER)
