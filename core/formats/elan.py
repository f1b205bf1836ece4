"""Writes a clip's spans as an ELAN annotation file."""

import re
from datetime import UTC, datetime
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from signstudio.core.clip import Clip, Span
from signstudio.core.errors import InputError

_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(path: Path, clip: Clip) -> None:
    """Glosses that have no timings become one annotation over the whole clip."""
    if not clip.glosses:
        raise InputError(f"{clip.name} has no glosses to annotate")
    spans = clip.spans or (Span(" ".join(clip.glosses), 0, len(clip)),)
    date = datetime.now(UTC).isoformat(timespec="seconds")
    root = Element("ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="signstudio", DATE=date, FORMAT="3.0", VERSION="3.0")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(spans))
    times = SubElement(root, "TIME_ORDER")
    tier = SubElement(root, "TIER", LINGUISTIC_TYPE_REF="gloss", TIER_ID="Gloss")
    for number, span in enumerate(spans, start=1):
        slots = {"TIME_SLOT_REF1": f"ts{2 * number - 1}", "TIME_SLOT_REF2": f"ts{2 * number}"}
        for slot, frame in zip(slots.values(), (span.start, span.end), strict=True):
            SubElement(times, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(round(1000 * frame / clip.fps)))
        annotation = SubElement(
            SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", slots, ANNOTATION_ID=f"a{number}"
        )
        SubElement(annotation, "ANNOTATION_VALUE").text = _NOT_XML.sub("", span.label)
    SubElement(root, "LINGUISTIC_TYPE", GRAPHIC_REFERENCES="false", LINGUISTIC_TYPE_ID="gloss", TIME_ALIGNABLE="true")
    indent(root)
    ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)
