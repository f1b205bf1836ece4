"""ELAN annotation files, which hold a clip's spans."""

from signstudio.core.formats.elan.spans import read_spans as read_spans
