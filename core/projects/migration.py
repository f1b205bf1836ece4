"""Brings the settings of older project files up to date."""

import json
from dataclasses import replace
from typing import Any

from signstudio.core.body.limits import load_limits
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.models.header import locate_model
from signstudio.core.projects.project import Project

FIRST_THUMB_MCP = 40.0  # degrees at which that joint's range began in the default table of version 1


def read_settings(text: str, version: int) -> Project:
    project = Project.model_validate_json(text)
    return _from_version_1(project, json.loads(text)) if version == 1 else project


def _from_version_1(project: Project, stated: dict[str, Any]) -> Project:
    """It left out the settings that were at their defaults, which were the paper's table and no contact stage."""
    sentence = project.sentence
    refinement = sentence.refinement.changed(gate_contact=0.0)
    if "limits" not in stated.get("sentence", {}).get("refinement", {}):
        paper = load_limits("paper")
        low = [FIRST_THUMB_MCP if t.kind == "thumb_mcp" else end for t, end in zip(TRIPLETS, paper.low, strict=True)]
        refinement = refinement.changed(limits=replace(paper, low=tuple(low)))

    # There was one starter, the language was only that of the lexicons, and nothing kept languages apart.
    origins = {item.file for item in sentence.items if item.kind in ("gloss", "lexicon", "spelled")}
    sentence = sentence.changed(refinement=refinement, mixed=len(origins) > 1)
    uses_starter = sentence.model is None and any(item.kind == "gloss" for item in sentence.items)
    if uses_starter and sentence.language not in (None, "ins"):
        sentence = sentence.changed(model=str(locate_model(None, "generator")), mixed=True)
    return project.changed(sentence=sentence)
