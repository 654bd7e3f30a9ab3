"""What a module needs beyond its network, and the last lines that put it together."""

import ast

from propagen.backends.labels import intervals, null_states
from propagen.backends.options import Options
from propagen.backends.python import evaluators
from propagen.backends.python.evaluators import SweepCosts
from propagen.backends.python.support_code import SupportName, piece, support_file
from propagen.network.computing import module_spellings
from propagen.planner.plan import Plan


class Assembly:
    """`roots` are the support names that the module exports, or uses in its `lines`."""

    def __init__(self, plan: Plan, options: Options) -> None:
        self._plan, self._options, network = plan, options, plan.network
        self.has_parameters = bool(network.parameters) or "analysis" in options.extras
        self.spellings, self._has_functions = module_spellings(
            network.variables.values(), network.parameters
        )
        self.roots = [root for file in _public_files(options) for root in _public(file)]
        self.left_out = {"symbolic_marginals"} if options.numeric else set()
        self.lines: list[str] = []
        self.sweep_costs: SweepCosts | None = None
        self._add_errors()
        self._add_model()
        prunes = self._add_engine()
        if options.backend == "numpy":
            self._add_batches()
        if "analysis" in options.extras:
            self._add_ranked_rows()
        if "diagnosis" in options.extras:
            self._add_diagnosis()
        if options.numeric:
            self._link("_read_lottery", self._use("model/lottery", "_plain_draws"))
        else:
            self._add_formulas(prunes)

    @property
    def attributes(self) -> frozenset[str]:
        """Those that the lines mention."""
        return piece("", [ast.parse("\n".join(self.lines))]).attributes

    def _use(self, file: str, name: str) -> str:
        self.roots.append(SupportName(file, name))
        return name

    def _link(self, name: str, value: str) -> None:
        self.lines.append(f"{name} = {value}")

    def _add_errors(self) -> None:
        self._use("core/errors", "ImpossibleEvidence")
        self._use("core/errors", "UnknownName")
        if not self._options.numeric or self._options.extras:
            self._use("core/errors", "FormulaTooLarge")
            self._use("core/errors", "TableTooLarge")

    def _add_model(self) -> None:
        plan, use, network = self._plan, self._use, "VARIABLES, _TABLES"
        if plan.gates:
            gates = use("model/gates", "_Gates")
            self._link("_ALL", f"{gates}({network}, _GATES, _LINKS, _COMBINATIONS)")
            network = "_ALL.variables, _ALL.tables"
        self._link("_ENTRIES", self._tables(network))
        if self.has_parameters:
            use("model/parameters", "Parameter")
            self._link("PARAMETERS", "_ENTRIES.declared()")
        model = use("model/model", "_Model")
        self._link("_MODEL", f"{model}(_ENTRIES, _messages, TARGETS, OBSERVABLES)")
        if plan.gates:
            self.lines.append("_ALL.hide(_MODEL)")
        if intervals(plan):
            function = use("model/translators", "_take_readings")
            self.lines.append(f"{function}(_MODEL, _INTERVALS)")
        if null_states(plan):
            function = use("model/translators", "_guard_null_states")
            self.lines.append(f"{function}(_MODEL, _NULL_STATES)")
        given = "_GIVEN" if plan.given else "{}"
        if plan.network.decisions:
            kind = use("engine/decisions", "_Decisions")
            self._link("_MODEL.conditions", f"{kind}(_MODEL, {given}, DECISIONS)")
        elif plan.given:
            kind = use("model/given", "_Given")
            self._link("_MODEL.conditions", f"{kind}(_MODEL, {given})")

    def _tables(self, network: str) -> str:
        if not self.has_parameters:
            return f"{self._use('model/tables', '_Tables')}({network})"
        arguments = f"{network}, _PARAMETERS, _PARAMETRIC"
        if not self.spellings:
            return f"{self._use('model/parameters', '_ParametricTables')}({arguments})"
        if self._has_functions:
            calculation = self._use("expressions/derived", "_RealCalculation")
        else:
            calculation = self._use("expressions/calculation", "_Calculation")
        kind = self._use("model/parameters", "_RespeltTables")
        return f"{kind}({arguments}, _SPELLINGS, {calculation})"

    def _add_engine(self) -> bool:
        """Says whether the engine can prune."""
        plan, use, backend = self._plan, self._use, self._options.backend
        if not self._options.extras and evaluators.is_small(plan, backend):
            sweeper = use("sweeps/sweeper", "_Sweeper")
            self._link("_ENGINE", f"{sweeper}(_MODEL, {self._sweep('python')})")
            return False
        if backend == "numpy":
            algebras = use("algebras/arrays", "_Arrays"), use(
                "algebras/wide", "_WideArrays"
            )
        else:
            algebras = use("algebras/lists", "_Lists"), "_Lists"
        arguments = f"_MODEL, {', '.join(algebras)}"
        sweep_backend = evaluators.sweep_backend(plan, backend)
        if sweep_backend is None:
            self._link("_ENGINE", f"{use('engine/pruned', '_Engine')}({arguments})")
            return True
        choosing = "_ChoosingEngine" if backend == "numpy" else "_ListChoosingEngine"
        arguments += f", {self._sweep(sweep_backend)}, _SWEEP_COSTS"
        self._link("_ENGINE", f"{use('sweeps/choice', choosing)}({arguments})")
        if evaluators.reordering_can_pay(plan, backend):
            reordered = use("engine/reordering", "_ReorderedPruning")
            self._link("_ENGINE.new_pruning", reordered)
        self.sweep_costs = evaluators.sweep_costs(plan, sweep_backend)
        return True

    def _sweep(self, backend: str) -> str:
        if backend == "numpy":
            return self._use("sweeps/arrays", "_ArraySweep")
        is_small = evaluators.is_small(self._plan, backend)
        return self._use(
            "sweeps/listed", "_ListedSweep" if is_small else "_TrimmedSweep"
        )

    def _add_batches(self) -> None:
        use = self._use
        if self._plan.network.parameters:
            read = use("batch/parameters", "_varying_table")
        else:
            read = use("batch/batch", "_fixed_table")
        if evaluators.has_large_messages(self._plan):
            batch = f"{use('batch/large', '_LargeBatch')}, _ENGINE"
        else:
            batch = f"{use('batch/batch', '_Batch')}, _MODEL"
        self._link("_new_batch", f"functools.partial({batch}, {read})")

    def _add_ranked_rows(self) -> None:
        by_name = ["_ALL.strengths"] if self._plan.gates else []
        if self._plan.network.decisions:
            by_name.append("dict.fromkeys(DECISIONS, ())")
        function = self._use("analysis/ranking", "_ranked_rows")
        self._link("_RANKED_ROWS", f"{function}({', '.join(['_MODEL', *by_name])})")

    def _add_diagnosis(self) -> None:
        plan, use = self._plan, self._use
        if self._options.backend == "numpy":
            arguments = f"_ENGINE, {use('algebras/array_maxima', '_ArrayMaxima')}"
        else:
            arguments = f"_ENGINE, {use('algebras/list_maxima', '_ListMaxima')}"
        if plan.gates:
            explainer = use("diagnosis/gates", "_GateExplainer")
            arguments += ", VARIABLES, _GATES"
        else:
            explainer = use("diagnosis/explanation", "_Explainer")
        self._link("_EXPLAINER", f"{explainer}({arguments})")
        solver = "_ENGINE.marginals"
        if not set(plan.observables).issubset(plan.targets):
            solver = f"{use('diagnosis/observables', '_observable_marginals')}(_ENGINE)"
        findings = use("diagnosis/findings", "_FindingsWorth")
        self._link("_FINDINGS", f"{findings}(_ENGINE, {solver})")

    def _add_formulas(self, prunes: bool) -> None:
        plan, use = self._plan, self._use
        use("symbolic/formula", "Formula")
        use("symbolic/formula", "symbol")
        if evaluators.formulas_can_be_long(plan):
            kind = use("symbolic/long", "_LongFormulas")
            arguments = f"{self._exact_tables()}, _ENGINE.total"
        elif prunes or not evaluators.formulas_are_short(plan):
            kind = use("symbolic/routed", "_RoutedFormulas")
            arguments = f"{self._exact_tables()}, _ENGINE.total"
        elif plan.network.parameters:
            kind = use("symbolic/planned", "_PlannedFormulas")
            arguments = self._exact_tables()
        else:
            kind, arguments = use("symbolic/planned", "_ConstantFormulas"), "_MODEL"
        self._link("_FORMULAS", f"{kind}({arguments})")
        draws = use("symbolic/lottery", "_formula_draws")
        self._link("_read_lottery", f"functools.partial({draws}, declared=PARAMETERS)")

    def _exact_tables(self) -> str:
        parameters = self._plan.network.parameters.values()
        if not parameters:
            return f"{self._use('symbolic/tables', '_ExactTables')}(_MODEL)"
        if not any(parameter.definition for parameter in parameters):
            kind = self._use("symbolic/parameters", "_PolynomialTables")
            return f"{kind}(_MODEL, PARAMETERS)"
        base = self._use("symbolic/derived", "_DerivedFormula")
        definition = [f"class _ThisFormula({base}):", "    spellings = _SPELLINGS"]
        self.lines += ["", "", *definition, "", ""]
        kind = self._use("symbolic/derived", "_DerivedTables")
        return f"{kind}(_MODEL, PARAMETERS, _ThisFormula)"


def _public_files(options: Options) -> list[str]:
    files = ["numbers", *sorted(options.extras)]
    if not options.numeric:
        files.append("formulas")
    if options.backend == "numpy":
        files.append("batch")
    return [f"api/{name}" for name in files]


def _public(file: str) -> list[SupportName]:
    names = support_file(file).definitions
    return [SupportName(file, name) for name in names if not name.startswith("_")]
