"""Instances to vectors, through the cache."""

from collections.abc import Sequence

from adasre.core.instances import Instance, to_table
from adasre.core.progress import SILENT, Reporter
from adasre.encoding.devices import choose_device, choose_precision
from adasre.encoding.encode import encoder_for, open_store, words_of
from adasre.encoding.model import Model
from adasre.encoding.units import cut_units, first_of_each
from adasre.pairs import Pairs
from adasre.store import storage
from adasre.store.cache import default_cache


def encoded(
    instances: Sequence[Instance],
    model: Model,
    cache: storage.Location | None = None,
    device: str = "auto",
    precision: str = "auto",
    words: bool = False,
    reporter: Reporter = SILENT,
) -> Pairs:
    """One entry for each instance, in order. The encoder is loaded only if the cache lacks some of them."""
    device = choose_device(device)
    precision = choose_precision(device, precision)
    store = open_store(storage.absolute(cache or default_cache()), model, precision)
    table = to_table(instances)
    keys = table["key"].to_numpy()
    wanted = first_of_each(keys) & ~store.holds(keys)
    if wanted.any():
        encoder = encoder_for(model, device, precision)
        with reporter.progress("Encoding", int(wanted.sum())) as advance:
            for rows in cut_units(table, wanted, model, device):
                store.add(keys[rows], encoder.encode([instances[row] for row in rows]))
                advance(len(rows))
    return Pairs.of(table, store.vectors(keys, device), words_of(model, [table]) if words else None)
