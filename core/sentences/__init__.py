"""Sentences: what is typed or dropped, and how it becomes one clip."""
