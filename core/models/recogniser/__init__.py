"""The back-translator: from poses to glosses, and to text."""
