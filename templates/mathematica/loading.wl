(* Loading: the sections above, arranged for look-up. *)

loadParameters[parameters_, definitions_] := (
  $symbols = loadParameter /@ parameters;
  $derived = Table[First[rule] -> (Last[rule] //. definitions), {rule, definitions}];
  $underlying = Select[$symbols, FreeQ[$derived, # -> _] &]);

loadParameter[name_ -> {symbol_, default_, range_}] := (
  nameOf[symbol] = name;
  defaultOf[symbol] = default;
  rangeOf[symbol] = range;
  symbol);

loadTables[tables_] := (
  $variables = First /@ tables;
  $decisions = {};
  $symbolicEntries = unionOf[loadTable /@ tables]);

loadTable[variable_ -> {states_, parents_, rows_}] :=
  With[{entries = Flatten[distribution /@ Last /@ rows]},
    statesOf[variable] = states;
    size[variable] = Length[states];
    digits[variable] = Range[0, Length[states] - 1];
    parentsOf[variable] = parents;
    entriesOf[variable] = entries;
    DeleteCases[entries, _Integer | _Rational]];

distribution[row_] := Which[
  !numeric[row], Expand /@ row,
  Total[row] === 1, row,
  True, row/Total[row]];

(* A step is {name, variables to sum out, names of the factors}. *)
loadSteps[equations_] := ($steps = Join @@ (toSteps /@ equations));

toSteps[name_ -> right_] := Switch[right,
  _sum, {{name, First[right], factorNames[Last[right]]}},
  _List, fanSteps[First[name], right],
  _, {{name, {}, factorNames[right]}}];

factorNames[product_] := Switch[product, 1, {}, _Times, List @@ product, _, {product}];

(* Running products from both ends leave out each message in linear time. *)
fanSteps[x_, messages_] := With[{n = Length[messages]}, Join[
  {{before[x, 1], {}, {}}, {after[x, n], {}, {}}},
  Table[{before[x, k + 1], {}, {before[x, k], messages[[k]]}}, {k, n}],
  Table[{after[x, k - 1], {}, {after[x, k], messages[[k]]}}, {k, n, 2, -1}],
  Table[{fan[x, messages[[k, 1]]], {}, {before[x, k], after[x, k]}}, {k, n}],
  {{fan[x], {}, {before[x, n + 1]}}}]];

loadParts[parts_] := Scan[
  Function[part, Scan[(partOf[#] = First[part]) &, Last[part]]], parts];
