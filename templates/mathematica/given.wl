(* Findings that always hold. Evidence on such a variable only weighs its given state. *)

loadGiven[given_] := ($held = (First[#] -> readState @@ #) & /@ given);

withGiven[findings_] := Union[
  Select[findings, !MemberQ[First /@ $held, First[#]] &],
  Table[First[one] -> heldFinding[one, Replace[First[one], Append[findings, one]]],
    {one, $held}]];

heldFinding[variable_ -> state_, found_] := Which[
  found === state, state,
  ListQ[found], found * UnitVector[size[variable], state],
  True, ConstantArray[0, size[variable]]];

conditional[total_, decided_] := With[
  {sums = Last[unnormalized[{}, decided, userValues[]]]},
  requirePossible[sums];
  total/(Times @@ sums)];
