(* Decisions: they are given, so whichever state is chosen has the weight 1. *)

loadDecisions[decisions_] := Scan[loadDecision, decisions];

loadDecision[decision_ -> states_] := (
  loadTable[decision -> {states, {}, {}}];
  entriesOf[decision] = ConstantArray[1, Length[states]];
  AppendTo[$decisions, decision]);

failureText["decision"] = "This depends on the decision `1`. Give it as evidence.";

(* The targets depend on the ancestors that unobserved variables link them with. *)
requireDecided[targets_, findings_] := Module[{observed, ancestors, families, linked},
  observed = First /@ Select[findings, IntegerQ[Last[#]] &];
  If[Complement[$decisions, observed] =!= {},
    ancestors = FixedPoint[
      Union[#, unionOf[parentsOf /@ #]] &, Union[targets, First /@ findings]];
    families = varying[Append[parentsOf[#], #], observed] & /@ ancestors;
    linked = FixedPoint[touching[families, #] &, varying[targets, observed]];
    Scan[fail["decision", #] &, Intersection[$decisions, linked]]]];

varying[variables_, observed_] := Select[Complement[variables, observed], size[#] > 1 &];

touching[families_, variables_] :=
  unionOf[Select[families, Intersection[#, variables] =!= {} &]];
