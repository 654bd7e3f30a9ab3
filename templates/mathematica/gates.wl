(* Gates: the small tables that stand for them. *)

loadGates[gates_, unfolding_] := (
  Scan[loadGate, gates];
  $symbolicEntries = Union[$symbolicEntries, unionOf[
    loadTable[First[#] -> smallTable[First[#], Last[#]]] & /@ unfolding]]);

loadGate[gate_ -> {states_, _, causes_}] := (
  statesOf[gate] = states;
  effectOf[gate, _] = UnitVector[Length[states], Length[states]];
  Scan[(effectOf[gate, First[#]] = asRow[Last[#]]) &, causes]);

asRow[strength_] := If[ListQ[strength], strength, {strength, 1 - strength}];

smallTable[name_, origin_] := Switch[origin,
  link[_], {statesOf[First[origin]], {}, {{} -> effectOf[First[origin], {}]}},
  _link, linkTable @@ origin,
  _highest, combined[name, Max, Sequence @@ origin, 0],
  _count, combined[name, Plus, Sequence @@ origin]];

linkTable[gate_, parent_] := {statesOf[gate], {parent},
  ({#} -> effectOf[gate, {parent, #}]) & /@ statesOf[parent]};

(* Each state of each parent has a level. Its own count up from 0 at its last state. *)
combined[name_, rule_, parents_, levels_, width_, drop_] := {
  If[ListQ[statesOf[name]], statesOf[name], Range[width]],
  parents,
  (# -> UnitVector[width, width - Min[Max[rule @@ # - drop, 0], width - 1]]) & /@
    Tuples[levels]};
