"""The base of every typed configuration."""

from pydantic import BaseModel, ConfigDict


class Config(BaseModel):
    """Immutable, and strict about names so that a misspelt setting is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
