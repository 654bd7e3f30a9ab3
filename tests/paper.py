"""The results of Castillo, Gutierrez and Hadi: each variable's probability of state 0.

Table 2 has no evidence, and Table 3 has D=0 and E=0. Read the decimals as exact.
"""

TABLE_2 = {
    "A": "p0",
    "B": "0.5 - 0.2*p0",
    "C": "0.4",
    "D": "p1",
    "E": "0.04*(9 + p0)",
    "F": "0.02*(14 - 3*p1)",
    "G": "0.012*(41 - p0)",
    "H": "0.0004*(930 - 4*p0 - 30*p1 + 3*p0*p1)",
}
TABLE_3 = {
    "A": "10*p0/(9 + p0)",
    "B": "0.65*(5 - 2*p0)/(9 + p0)",
    "C": "0.2*(15 + 2*p0)/(9 + p0)",
    "D": "1",
    "E": "1",
    "F": "0.02*(105 + 11*p0)/(9 + p0)",
    "G": "0.3",
    "H": "0.004*(795 + 89*p0)/(9 + p0)",
}
# C, under the lottery that gives F=0 the weight a.
SECTION_7 = "2*(3*p1**2 + 40*a*p1 - 8*p1 - 20*a - 28)/(3*p1**2 + 22*p1 - 168)"
