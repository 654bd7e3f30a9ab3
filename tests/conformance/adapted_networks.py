"""Changed networks, on which an analysis comes down to one probability."""

import propagen


def with_a_spare_parameter(network):
    """It bears on nothing, so the others can all be held."""
    spare = propagen.Node("Spare", ["t", "f"], ["spare", "1 - spare"])
    nodes = [*network.variables.values(), spare]
    return propagen.Network(
        nodes, [*network.parameters.values(), propagen.Parameter("spare", 0.5)]
    )


def with_a_prize(network, question):
    """A prize of 1 for the question's state is worth its probability."""
    states = network.variables[question.variable].states
    prizes = {state: int(state == question.state) for state in states}
    prize = propagen.Utility("Prize", prizes, [question.variable])
    nodes = [*network.variables.values(), prize]
    return propagen.Network(nodes, network.parameters)


def made_uniform(network):
    """All states are equally likely, so `diff` lists the marginals as moves."""
    nodes = [
        propagen.Node(name, one.states, [1] * len(one.states))
        for name, one in network.variables.items()
    ]
    return propagen.Network(nodes, normalize=True)
