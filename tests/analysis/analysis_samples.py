"""Small networks and questions for the tests of the analysis functions."""

from fractions import Fraction

from builders import ROOT, binary
from hypothesis import strategies as st
from strategies import evidence_for, networks

import propagen
from propagen import Network

CASTILLO = ROOT / "examples" / "castillo.bif"
BACKENDS = st.sampled_from(["python", "numpy"])
ALARM_QUESTION = "LVFAILURE", "TRUE", {"CVP": "HIGH", "BP": "LOW", "HISTORY": "TRUE"}
ALARM_PARAMETERS = {
    "p": ("P(LVFAILURE=TRUE)", (0.02, 0.08)),
    "q": ("P(HISTORY=TRUE | LVFAILURE=FALSE)", (0.005, 0.02)),
    "r": ("P(HYPOVOLEMIA=TRUE)", (0.1, 0.3)),
}


def analysed(network, backend="python"):
    return propagen.load(network, backend, ["analysis"])


def star(prior, children, parameters=()):
    """C with a child for each pair of chances, and the evidence that all are t."""
    nodes = [binary(f"X{k}", *pair, parents="C") for k, pair in enumerate(children)]
    evidence = {node.name: "t" for node in nodes}
    return Network([binary("C", prior), *nodes], parameters), evidence


def alarm(public_data, parameters=ALARM_PARAMETERS):
    network = propagen.read(public_data / "networks" / "alarm.bif.gz")
    for name, (entry, interval) in parameters.items():
        network = network.with_parameter(name, entry, interval)
    return network


@st.composite
def questions(draw, shared=False):
    """A network with parameters in its tables, a hidden target, its state, evidence."""
    network = draw(
        networks(max_variables=5, shared=shared).filter(
            lambda n: any(v.parameters for v in n.variables.values())
        )
    )
    choices = [name for name, v in network.variables.items() if len(v.states) > 1]
    target = draw(st.sampled_from(choices))
    evidence = draw(evidence_for(network))
    evidence.pop(target, None)
    state = draw(st.sampled_from(network.variables[target].states))
    return network, target, state, evidence


def exact(number):
    """A float as its shortest decimal, which is how modules read it."""
    return Fraction(str(number))
