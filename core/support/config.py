"""The base of every typed configuration."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from signstudio.core.support.errors import InputError, describe


class Config(BaseModel):
    """Immutable, and strict about names so that a misspelt setting is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def changed(self, **changes: object) -> Self:
        """A checked copy with some settings replaced."""
        try:
            return self.model_validate(dict(self) | changes)
        except ValidationError as error:
            raise InputError(describe(error)) from error
