"""One question as a plain function: a printer for each language, on one circuit."""

from propagen.backends.functions.c import CPrinter
from propagen.backends.functions.javascript import JavaScriptPrinter
from propagen.backends.functions.printer import Printer
from propagen.backends.functions.python import PythonPrinter
from propagen.backends.options import Options
from propagen.planner.plan import Plan

PRINTERS: dict[str, type[Printer]] = {
    "python": PythonPrinter,
    "javascript": JavaScriptPrinter,
    "c": CPrinter,
}


def printer_for(plan: Plan, options: Options) -> Printer:
    return PRINTERS[options.backend](plan, options)


def render(plan: Plan, options: Options) -> str:
    return printer_for(plan, options).render()
