(* Propagation. A factor is {variables, entries}, the last variable changing fastest. *)

$unit = {{}, {1}};
$maxTerms = 10^7;

(* The entries of the goals' node marginals. Each step that they need runs once, in a
   loop, so a long chain does not recurse; and Block forgets it all afterwards. *)
propagate[goals_, asked_, findings_, values_] := Block[{needed, relevant, result},
  requireDistributions[values];
  requireDecided[asked, findings];
  markAncestors[Join[asked, First /@ findings]];
  Scan[(needed[node[#]] = True) &, goals];
  Scan[
    If[TrueQ[needed[First[#]]], Scan[(needed[#] = True) &, Last[#]]] &,
    Reverse[$steps]];
  (* A table that no question or finding descends from sums to 1, and is left out. *)
  result[table[variable_]] :=
    If[TrueQ[relevant[variable]], observedTable[variable, findings, values], $unit];
  Scan[
    (result[First[#]] = sumProduct[#[[2]], result /@ Last[#]]) &,
    Select[$steps, TrueQ[needed[First[#]]] &]];
  Last[result[node[#]]] & /@ goals];

markAncestors[variables_] := Module[{frontier = variables},
  While[frontier =!= {},
    Scan[(relevant[#] = True) &, frontier];
    frontier = Select[unionOf[parentsOf /@ frontier], !TrueQ[relevant[#]] &]]];

requireDistributions[values_] := If[AnyTrue[values, NumericQ[Last[#]] &],
  Scan[If[isNegative[# /. values], fail["negative", spelt[#]]] &, $symbolicEntries]];

(* For messages: in the user's spelling, whatever values the user has assigned. *)
spelt[expression_] := expression /. ((# -> SymbolName[#]) & /@ $symbols);

(* The part of a table that agrees with the findings, without the observed variables. *)
observedTable[variable_, findings_, values_] := Module[
  {family, observed, free, start, entries},
  family = Append[parentsOf[variable], variable];
  observed = Select[Union[family], !FreeQ[findings, # -> _Integer] &];
  free = Complement[family, observed];
  start = If[observed === {}, 1,
    1 + Total[strides[family, observed] * ((observed /. findings) - 1)]];
  entries = spread[{family, entriesOf[variable]}, free, start];
  weighed[{free, If[numeric[entries], entries, entries /. values]},
    variable, Replace[variable, findings]]];

weighed[factor_, variable_, finding_] :=
  If[ListQ[finding], sumProduct[{}, {factor, {{variable}, finding}}], factor];

sumProduct[summed_, factors_] := With[{proper = DeleteCases[factors, $unit]},
  Which[
    proper === {}, $unit,
    Length[proper] === 1 && Intersection[summed, proper[[1, 1]]] === {}, First[proper],
    True, contract[summed, proper, unionOf[First /@ proper]]]];

contract[summed_, factors_, variables_] := With[
  {kept = Complement[variables, summed], dropped = Intersection[variables, summed]},
  {kept, expanded[factors, sumRuns[
    MapThread[Times, spread[#, Join[kept, dropped], 1] & /@ factors],
    Times @@ (size /@ dropped)]]}];

sumRuns[entries_, length_] :=
  If[length === 1, entries, Plus @@@ Partition[entries, length]];

(* Expanding each entry cancels at once, and keeps expressions from nesting. *)
expanded[factors_, entries_] := If[numeric[entries],
  entries,
  requireAtMost[Times @@ (mostTerms /@ Last /@ factors), $maxTerms, "terms"];
  Expand /@ entries];

mostTerms[entries_] := Max[1, Length /@ Cases[entries, _Plus]];
numeric[entries_] := Complement[Head /@ entries, {Integer, Rational}] === {};

(* A factor's entry for each joint state of the variables, counting from start. *)
spread[{own_, entries_}, variables_, start_] := Which[
  own === variables, entries,
  variables === {}, {entries[[start]]},
  own === {}, ConstantArray[First[entries], Times @@ (size /@ variables)],
  True, entries[[Plus @@@ Tuples[Prepend[
    MapThread[Times, {strides[own, variables], digits /@ variables}], {start}]]]]];

(* How far a step in each variable moves in a factor: nowhere, unless it is its own. *)
strides[own_, variables_] := With[
  {steps = Thread[own -> Times @@@ Rest[NestList[Rest, size /@ own, Length[own]]]]},
  Replace[variables, Append[steps, _ -> 0], {1}]];

unionOf[sets_] := Union[Join @@ sets];
