"""Starter models, presets and joint-limit tables."""

from pathlib import Path

ROOT = Path(__file__).parent
LIMITS = ROOT / "limits"
MODELS = ROOT / "models"
PRESETS = ROOT / "presets"
REPORT = ROOT / "report.html"
