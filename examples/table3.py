"""Table 3 of Castillo, Gutierrez and Hadi, from the generated module."""

import castillo as bn

EVIDENCE = {"D": "0", "E": "0"}

print("Given D=0 and E=0, the module finds each probability as an exact formula.")
print("These are Table 3 of Castillo, Gutierrez and Hadi's paper:\n")
for variable, formulas in bn.symbolic_marginals(EVIDENCE).items():
    print(f"    P({variable}=0 | D=0, E=0) = {formulas['0']}")

print("\nNo formula holds p1, so with this evidence its value does not matter.")
print("Given values, the same module computes plain numbers:\n")
for p0 in (0.2, 0.8):
    marginals = bn.marginals(EVIDENCE, parameters={"p0": p0, "p1": 0.5})
    print(f"    At p0 = {p0}, the first is {marginals['A']['0']:.4f}")
