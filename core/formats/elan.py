"""ELAN annotation files, which hold a clip's spans."""

import re
from datetime import UTC, datetime
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, ParseError, SubElement, indent, parse

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.glosses import gloss_from_name, gloss_key
from signstudio.core.support.errors import DAMAGE, InputError, blame

MAX_BYTES = 1 << 26
_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_spans(path: Path, clip: Clip, glosses: tuple[str, ...]) -> tuple[Span, ...]:
    """From the tier that has these `glosses`; with none given, from the gloss tiers or the only tier."""
    with blame(path, ParseError, *DAMAGE):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"an ELAN file may hold {MAX_BYTES >> 20} MB at most")
        tiers = _tiers(parse(path).getroot(), clip)
        merged = _merged([span for name, tier in tiers.items() if "gloss" in name.lower() for span in tier])
        wanted = [gloss_key(gloss) for gloss in glosses]
        if not wanted and (merged or len(tiers) == 1):
            return merged or _merged(*tiers.values())
        for tier in (merged, *map(_merged, tiers.values())) if wanted else ():
            if (found := [gloss_key(span.label) for span in tier]) == wanted:
                return tier
            if found == ["-".join(wanted)]:
                return ()  # one annotation over the whole sentence
        needed = f"has the glosses {' '.join(glosses)}" if wanted else "is named for glosses"
        raise InputError(f"none of its tiers ({', '.join(tiers)}) {needed}")


def _tiers(root: Element, clip: Clip) -> dict[str, list[Span]]:
    """The tiers that have timed annotations."""
    times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    tiers: dict[str, list[Span]] = {}
    for tier in root.iter("TIER"):
        for annotation in tier.iter("ALIGNABLE_ANNOTATION"):
            label = gloss_from_name(annotation.findtext("ANNOTATION_VALUE", ""))
            first, last = (times[annotation.get(f"TIME_SLOT_REF{end}")] for end in (1, 2))
            if label and first and last:
                start, end = (round(int(time) * clip.fps / 1000) for time in (first, last))
                if not 0 <= start < len(clip):
                    raise InputError(
                        f"{label} starts at {int(first) / 1000:g} s, outside {clip.seconds:g} s at {clip.fps:g} fps"
                    )
                span = Span(label, start, min(max(end, start + 1), len(clip)))
                tiers.setdefault(tier.get("TIER_ID", ""), []).append(span)
    return tiers


def _merged(spans: list[Span]) -> tuple[Span, ...]:
    """In order. A two-handed sign is often on a tier for each hand."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.label == merged[-1].label and span.start < merged[-1].end:
            merged[-1] = Span(span.label, merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return tuple(merged)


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
