"""Types for a method's settings, whose limits `registry.configure` checks."""

from dataclasses import dataclass
from typing import Annotated, Any


@dataclass(frozen=True)
class Limits:
    """Speaks pydantic's protocol without importing it, as the methods must run where it is not installed."""

    ge: float | None = None
    gt: float | None = None
    le: float | None = None

    def __get_pydantic_core_schema__(self, source: type, handler: Any) -> dict[str, Any]:
        limits = {name: limit for name, limit in vars(self).items() if limit is not None}
        return {**handler(source), **limits, **({"allow_inf_nan": False} if source is float else {})}


Count = Annotated[int, Limits(ge=0)]
Size = Annotated[int, Limits(ge=1)]
Share = Annotated[float, Limits(ge=0, le=1)]
Rate = Annotated[float, Limits(ge=0)]
Positive = Annotated[float, Limits(gt=0)]
