"""Tells the XML formats apart by their root element."""

import importlib

from propagen.readers.draft import Draft
from propagen.readers.xml_tree import parse_xml

# Under propagen.readers.
_READERS = {
    "bif": "formats.xmlbif",
    "network": "formats.xmlbif",
    "smile": "formats.xdsl",
    "opsa-mef": "openpsa.model",
}
_OTHER_SCHEMAS = {
    "xmlbif": "UnBBayes's XMLBIF 0.4 or later",
    "analysisnotebook": "MSBNx's XBN",
    "probmodelxml": "OpenMarkov's ProbModelXML",
}


def read(draft: Draft) -> None:
    root = parse_xml(draft.source)
    if root.tag not in _READERS:
        schema = _OTHER_SCHEMAS.get(root.tag, f"<{root.tag}>")
        raise draft.error(
            f"the schema is {schema}; propagen reads XMLBIF 0.2 and 0.3 (<BIF>), "
            "XDSL (<smile>) and Open-PSA (<opsa-mef>), so export the network as one of "
            "those or as Hugin NET",
            root.line,
        )
    reader = importlib.import_module(f"propagen.readers.{_READERS[root.tag]}")
    reader.read(draft, root)
