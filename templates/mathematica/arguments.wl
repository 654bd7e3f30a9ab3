(* Reading arguments. A finding is variable -> position of its state, or else
   variable -> a weight for each state. *)

readTarget[name_] := readVariable[name, $targets, "a target of this package"];
readObservable[name_] :=
  readVariable[name, $observables, "an observable of this package"];
readVariable[name_, choices_, role_] := matchLabel[name, allowed[choices], role];

readTargets[All] := allowed[$targets];
readTargets[names_] := DeleteDuplicates[readTarget /@ Flatten[{names}]];

allowed[choices_] := If[choices === All, $variables, choices];

readState[variable_, state_] := With[{states = statesOf[variable]},
  Position[states, matchLabel[state, states, "a state of " <> variable]][[1, 1]]];

(* 0 and True match the labels "0" and "TRUE", never a position. *)
matchLabel[given_, labels_, role_] := Module[{text, matches},
  text = If[StringQ[given], given, ToString[given, InputForm]];
  If[MemberQ[labels, text],
    text,
    matches = Select[labels, loosely[#] === loosely[text] &];
    Switch[Length[matches],
      0, fail["unknown", text, role, shortList[labels]],
      1, First[matches],
      _, fail["ambiguous", text, matches]]]];

loosely[text_] := ToLowerCase[StringTrim[text]];
shortList[labels_] := If[Length[labels] > 20, Append[Take[labels, 20], "..."], labels];

readRules[given_, form_] := Which[
  MatchQ[given, {___Rule}], given,
  Head[given] === Rule, {given},
  Head[given] === Association, Thread[Keys[given] -> Values[given]],
  True, fail["rules", form, given]];

readEvidence[evidence_] := withGiven[
  consistent[Join @@ (readFinding /@ readRules[evidence, "variable -> state"])]];

(* A package with given findings redefines these two. *)
withGiven[findings_] := findings;
conditional[total_, decided_] := total;

(* One with decisions redefines this. *)
requireDecided[targets_, findings_] := Null;

readFinding[name_ -> None] := (matchLabel[name, $variables, "a variable"]; {});
readFinding[name_ -> value_] :=
  With[{variable = readObservable[name]}, {variable -> readValue[variable, value]}];

readValue[variable_, value_] := Which[
  MatchQ[value, {__Rule} | _Association], readWeights[variable, value],
  MatchQ[value, {__}], With[{positions = readValue[variable, #] & /@ value},
    If[!MatchQ[positions, {__Integer}], fail["rules", "variable -> states", value]];
    Table[Boole[MemberQ[positions, k]], {k, size[variable]}]],
  True, readState[variable, stateFor[variable, value]]];

stateFor[_, value_] := value;

readWeights[variable_, given_] := Module[{rules},
  rules = Sort[(readState[variable, First[#]] -> exact[Last[#]]) & /@
    readRules[given, "state -> weight"]];
  If[First /@ rules =!= Range[size[variable]] || !numeric[Last /@ rules] ||
      AnyTrue[Last /@ rules, isNegative],
    fail["likelihood", variable]];
  Last /@ rules];

consistent[findings_] := With[{distinct = Union[findings]},
  Scan[fail["conflict", First[#]] &, repeats[First /@ distinct]];
  distinct];

repeats[items_] := Select[Split[Sort[items]], Length[#] > 1 &];

(* findings -> weight, without the outcomes of weight zero, which may be impossible. *)
readLottery[lottery_] := Module[{rules, outcomes, weights},
  rules = readRules[lottery, "outcome -> weight"];
  outcomes = readEvidence /@ First /@ rules;
  weights = lowestTerms /@ exact[Last /@ rules];
  If[repeats[outcomes] =!= {} || Length[Union[Map[First, outcomes, {2}]]] > 1,
    fail["outcomes"]];
  If[lowestTerms[Total[weights]] =!= 1 || AnyTrue[weights, isNegative],
    fail["weights"]];
  DeleteCases[Thread[outcomes -> weights], _ -> 0]];

readRanges[ranges_] := Module[{rules},
  rules = readRange /@ readRules[ranges, "parameter -> {low, high}"];
  Scan[fail["range", nameOf[First[#]]] &, repeats[First /@ rules]];
  rules];

readRange[key_ -> range_] := With[{symbol = readParameter[key], ends = exact[range]},
  If[!MatchQ[ends, {_Integer | _Rational, _Integer | _Rational}] || Greater @@ ends,
    fail["range", nameOf[symbol]]];
  symbol -> ends];

(* A string is the name in the network, and a symbol is its spelling here. *)
readParameter[key_] := Module[{spell, text, known},
  {spell, text} = If[Head[key] === Symbol, {SymbolName, SymbolName[key]}, {nameOf, key}];
  known = Table[spell[symbol], {symbol, $symbols}];
  If[!StringQ[text] || !MemberQ[known, text],
    fail["unknown", key, "a parameter", shortList[known]]];
  $symbols[[Position[known, text][[1, 1]]]]];

(* The user's symbols, or the values that the user has given them. *)
userValues[] := With[{given = checkedValue[#, userSymbol[#]] & /@ $underlying},
  Join[given, Table[checkedValue[First[rule], Last[rule] /. given], {rule, $derived}]]];
checkedValue[symbol_, value_] := (
  If[!FreeQ[value, _List | _String | _Complex | _DirectedInfinity | Indeterminate],
    fail["value", SymbolName[symbol]]];
  symbol -> exact[value]);
userSymbol[symbol_] := Symbol["Global`" <> SymbolName[symbol]];

(* A real number stands for its significant digits, at least 15, so 0.1 is 1/10. *)
exact[expression_] := expression /. x_Real :> If[x == 0, 0,
  With[{scale = 10^(Max[15, Floor[N[Precision[x]]]] - 1 - Floor[Log[10., Abs[x]]])},
    Floor[x * scale + 1/2]/scale]];

isNegative[x_] := NumericQ[x] && TrueQ[x < 0];
