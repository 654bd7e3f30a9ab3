"""One random target under changing evidence, in milliseconds a call."""

import random

from . import networks
from .marginals import compare
from .rival import Query


def run() -> None:
    compare(["leaves", "few", "any"], one_target_queries)


def one_target_queries(name: str, cases: list[networks.Evidence]) -> list[Query]:
    chance, names = random.Random(name), networks.network_named(name).variables
    return [(e, [chance.choice([n for n in names if n not in e])]) for e in cases]
