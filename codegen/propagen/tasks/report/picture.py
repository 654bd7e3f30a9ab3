"""A network as SVG, which notebooks show."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from propagen.errors import InputError
from propagen.inference.question import FloatMarginals
from propagen.network.model import Network
from propagen.tasks.report import drawing, texts
from propagen.tasks.report.drawing import MAX_DRAWN_VARIABLES, Drawing
from propagen.tasks.report.start import Start
from propagen.tasks.report.templates import template


@dataclass(frozen=True)
class Picture:
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def picture(
    network: Network,
    evidence: Mapping[str, object] | None,
    parameters: Mapping[str, object] | None,
    posteriors: bool,
) -> Picture:
    start = Start.of(network, evidence, parameters)
    names = start.names
    if len(names) > MAX_DRAWN_VARIABLES:
        raise InputError(
            f"a picture may have {MAX_DRAWN_VARIABLES} variables, not {len(names):,}; "
            "draw a part, such as network.ancestral([...])"
        )
    marginals: FloatMarginals = {}
    if posteriors or evidence is not None or parameters is not None:
        start.check_decisions(names, "give it as evidence")
        if missing := ", ".join(start.without_value):
            raise InputError(f"no value for parameter {missing}; give `parameters`")
        marginals = start.marginals(names)
    drawn = drawing.draw(start.network, names, marginals)
    return Picture(svg(drawn, network.name, marginals, start.evidence))


def preview(network: Network) -> str | None:
    """None makes a notebook show the network's text in place of a picture."""
    if len(network.variables) - len(network.hidden) > MAX_DRAWN_VARIABLES:
        return None
    return picture(network, None, None, posteriors=False).svg


def svg(
    drawn: Drawing, title: str, marginals: FloatMarginals, evidence: Mapping[str, str]
) -> str:
    return template("picture.svg").render(
        drawn=drawn,
        title=title,
        marginals=marginals,
        evidence=evidence,
        drawing=drawing,
        texts=texts,
    )
