"""The engine's two passes, against NumPy's einsum on the whole product."""

import math

import numpy as np
import pytest

from propagen.inference.engine import FLOATS, WIDE, Route, safely


def random_tables(seed):
    random = np.random.default_rng(seed)
    sizes = {name: int(random.integers(1, 5)) for name in "abcdefg"}
    scopes = [
        tuple(
            map(str, random.choice(list(sizes), random.integers(0, 4), replace=False))
        )
        for _ in range(random.integers(1, 8))
    ]
    used = sorted({name for scope in scopes for name in scope})
    kept = tuple(map(str, random.permutation(used)[: seed % 3]))
    axes = [scope + ("z",) * (at % 2 == 0) for at, scope in enumerate(scopes)]
    sizes["z"] = 130
    arrays = [random.random([sizes[name] for name in one]) for one in axes]
    return scopes, sizes, kept, axes, arrays


def einsum(axes, arrays, kept):
    rule = ",".join(map("".join, axes)) + "->" + "".join(kept)
    return np.einsum(rule, *arrays, optimize=True)


@pytest.mark.parametrize("algebra", [FLOATS, WIDE], ids=["floats", "wide"])
@pytest.mark.parametrize("seed", range(40))
def test_both_passes_agree_with_the_whole_product(algebra, seed):
    scopes, sizes, kept, axes, arrays = random_tables(seed)
    tables = list(map(algebra.table, axes, arrays))
    one, wanted = algebra.table((), 1.0), None if seed % 2 else [0]
    route = Route.planned(scopes, sizes, kept)
    messages = route.forward(tables, algebra, one, ("z",), wanted)
    order = (*kept, "z")
    expected = einsum(axes, arrays, order)
    np.testing.assert_allclose(algebra.floats(messages.total, order), expected)
    seed_values = np.random.default_rng(0).random(expected.shape)
    found = dict(messages.backward(algebra.table(order, seed_values)))
    assert sorted(found) == (wanted or list(range(len(scopes))))
    for at, outside in found.items():
        others = [*arrays[:at], np.ones_like(arrays[at]), *arrays[at + 1 :]]
        own = (*scopes[at], "z")
        derivative = einsum([*axes, order], [*others, seed_values], own)
        computed = np.broadcast_to(algebra.floats(outside, own), derivative.shape)
        np.testing.assert_allclose(computed, derivative)


@pytest.mark.parametrize("count, runs", [(20, [False]), (200, [False, True])])
def test_the_wide_rerun_happens_only_for_a_tiny_total(count, runs):
    route, seen = Route.planned([("a",)] * count, {"a": 2}), []

    def attempt(algebra):
        seen.append(algebra.is_wide)
        tables = [algebra.table(("a",), [1e-6, 1e-6])] * count
        total = route.forward(tables, algebra, algebra.table((), 1.0)).total
        algebra.check(total)
        return algebra.logs(total)

    assert safely(attempt) == pytest.approx(math.log(2) + count * math.log(1e-6))
    assert seen == runs
