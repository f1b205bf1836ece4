"""Brings the settings of older project files up to date."""

import json
from typing import Any

from signstudio.core.body.limits import load_limits
from signstudio.core.models.header import locate
from signstudio.core.projects.project import Project
from signstudio.core.refiner.refinement import Refinement

# Version 1 left out the settings that were at their defaults. These are the defaults that have changed since.
_FIRST_REFINEMENT = {"gate_contact": 0.0}


def read_settings(text: str, version: int) -> Project:
    project = Project.model_validate_json(text)
    return _from_version_1(project, json.loads(text)) if version == 1 else project


def _from_version_1(project: Project, stated: dict[str, Any]) -> Project:
    sentence = project.sentence
    first = {name: value for name, value in _FIRST_REFINEMENT.items() if name in Refinement.model_fields}
    refinement = sentence.refinement.changed(**first)
    if "limits" not in stated.get("sentence", {}).get("refinement", {}):
        refinement = refinement.changed(limits=load_limits("paper"))

    # There was one starter, the language was only that of the lexicons, and nothing kept languages apart.
    origins = {item.file for item in sentence.items if item.kind in ("gloss", "lexicon", "spelled")}
    sentence = sentence.changed(refinement=refinement, mixed=len(origins) > 1)
    uses_starter = sentence.model is None and any(item.kind == "gloss" for item in sentence.items)
    if uses_starter and sentence.language not in (None, "ins"):
        sentence = sentence.changed(model=str(locate(None, "generator")), mixed=True)
    return project.changed(sentence=sentence)
