Marginal[variable_, state_, evidence_ : {}] := answer[Marginal,
  With[{target = readTarget[variable]},
    posterior[target, readState[target, state], readEvidence[evidence]]]];

Marginals[evidence_ : {}, targets_ : All] := answer[Marginals,
  Module[{variables = readTargets[targets], marginals, sums},
    {marginals, sums} = unnormalized[variables, readEvidence[evidence], userValues[]];
    requirePossible[sums];
    MapThread[
      Function[{variable, marginal}, variable ->
        Thread[statesOf[variable] -> (normalize[#, marginal] & /@ marginal)]],
      {variables, marginals}]]];

EvidenceProbability[evidence_ : {}] := answer[EvidenceProbability,
  Module[{findings = readEvidence[evidence], decided},
    (* It is conditional on the decisions, and on the findings that always hold. *)
    decided = Union[withGiven[{}],
      Select[findings, MemberQ[$decisions, First[#]] && IntegerQ[Last[#]] &]];
    requireDecided[First /@ findings, decided];
    lowestTerms[conditional[
      Times @@ Last[unnormalized[{}, findings, userValues[]]], decided]]]];

(* Equation 12. *)
RandomEvidenceMarginal[variable_, state_, lottery_, evidence_ : {}] :=
  answer[RandomEvidenceMarginal,
    Module[{target = readTarget[variable], findings = readEvidence[evidence], position},
      position = readState[target, state];
      lowestTerms[Total[
        Last[#] * posterior[target, position, consistent[Join[findings, First[#]]]] & /@
          readLottery[lottery]]]]];

(* Section 8. *)
MarginalBounds[variable_, state_, evidence_ : {}, ranges_ : {}] :=
  answer[MarginalBounds,
    With[{target = readTarget[variable], findings = readEvidence[evidence]},
      bounds[target, readState[target, state], findings, readRanges[ranges]]]];

NetworkVariables[] := (# -> statesOf[#]) & /@ $variables;
NetworkParameters[] := (nameOf[#] -> userSymbol[#]) & /@ $underlying;
ParameterRanges[] := (userSymbol[#] -> rangeOf[#]) & /@ $underlying;
ParameterDefaults[] :=
  DeleteCases[(userSymbol[#] -> defaultOf[#]) & /@ $underlying, _ -> None];

Scan[
  Function[caller, caller[___] := answer[caller, fail["arguments", caller::usage]]],
  {Marginal, Marginals, EvidenceProbability,
    RandomEvidenceMarginal, MarginalBounds}];
