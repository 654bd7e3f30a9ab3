"""The largest networks that propagen takes."""

MAX_VARIABLES = 20_000
MAX_TABLE_ENTRIES = 5_000_000
MAX_NETWORK_ENTRIES = 20_000_000
MAX_PARAMETERS = 20_000
# Of a gate that is written out as one table: 17 causes of two states.
MAX_EXPANDED_ENTRIES = 300_000

MAX_NUMBER_DIGITS = 1_000
MAX_EXPRESSION_LENGTH = 20_000
MAX_EXPRESSION_TERMS = 2_000
MAX_EXPRESSION_DEGREE = 200
# Terms handled while one entry is expanded: a fraction of a second's work.
MAX_EXPRESSION_STEPS = 100_000

# Of a derived parameter, with the formulas that it names written out.
MAX_FORMULA_SIZE = 2_000
MAX_FORMULA_DEPTH = 100
