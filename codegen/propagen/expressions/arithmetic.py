"""Sums and products of entries that stay unexpanded, and so keep their digits."""

import operator

from propagen import limits
from propagen.expressions.entries import Entry, entry_tree, spelt, to_entry
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Call, Expression, Operation, call
from propagen.runtime import Formula

_OPERATORS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}


def plus(left: Entry | int, right: Entry | int) -> Entry:
    if not left or not right:
        return to_entry(left or right)
    return _combined("add", left, right)


def minus(left: Entry | int, right: Entry | int) -> Entry:
    return _combined("subtract", left, right) if right else to_entry(left)


def times(left: Entry | int, right: Entry | int) -> Entry:
    for factor, other in (left, right), (right, left):
        if not isinstance(factor, Formula) and factor == 1:
            return to_entry(other)
    return _combined("multiply", left, right)


def _combined(operation: Operation, left: Entry | int, right: Entry | int) -> Entry:
    polynomial = _OPERATORS[operation](Formula.of(left), Formula.of(right))
    tree = _tree(operation, entry_tree(to_entry(left)), entry_tree(to_entry(right)))
    is_large = tree.size > limits.MAX_FORMULA_SIZE
    # A polynomial of one term, such as p for 1 - (1 - p), is best as it is.
    if is_large or tree.depth > limits.MAX_FORMULA_DEPTH or polynomial.term_count < 3:
        return to_entry(polynomial)
    return spelt(polynomial, expression_text(tree))


def _tree(operation: Operation, left: Expression, right: Expression) -> Expression:
    match operation, right:
        case "subtract", Call("subtract", (whole, part)) if whole == left:
            return part
        case "multiply", Call("multiply", (first, last)):
            return call("multiply", _tree("multiply", left, first), last)
    return call(operation, left, right)
