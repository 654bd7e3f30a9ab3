"""Runs the benchmarks named on the command line, or all of them."""

import importlib
import sys

BENCHMARKS = [
    *("marginals", "one_target", "sessions", "batch", "analysis", "formulas"),
    *("storm", "processes", "scaling", "limits", "reading", "scoring", "functions"),
    *("fixed_target", "diagnosis", "reach", "bounds", "published", "fitting"),
    *("decisions", "fault_trees"),
]

chosen = sys.argv[1:] or BENCHMARKS
if unknown := set(chosen).difference(BENCHMARKS):
    sys.exit(f"unknown benchmark {min(unknown)!r}; choose from {', '.join(BENCHMARKS)}")
for name in chosen:
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"benchmarks.{name}").run()
