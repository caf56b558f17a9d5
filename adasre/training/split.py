"""The relations that pre-training never sees, on which all tuning is scored."""

from collections.abc import Iterable

from adasre.core.instances import digest

HELD_OUT_FEWREL = (
    *("P57", "P86", "P102", "P118", "P123", "P140", "P159", "P176"),
    *("P241", "P264", "P403", "P674", "P991", "P1303", "P3373", "P4552"),
)
HELD_OUT_DOCRED = ("P69", "P166", "P35", "P576")
RESERVED_ROWS = 50  # the last rows of each FewRel training relation are queries of the open benchmark


def held_out(relations: Iterable[str]) -> tuple[str, ...]:
    """The fixed choice for FewRel and Re-DocRED, and a quarter of any other set's relations."""
    names = set(relations)
    if names.issuperset(HELD_OUT_FEWREL):
        return tuple(name for name in (*HELD_OUT_FEWREL, *HELD_OUT_DOCRED) if name in names)
    return tuple(sorted(names, key=digest)[: max(len(names) // 4, 1)])
