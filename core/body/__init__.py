"""The skeleton, its limits, the audit and the refiners. Nothing here imports torch."""
