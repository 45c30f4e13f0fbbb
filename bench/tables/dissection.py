"""nd beside METIS_NodeND. The factor's fill and flops are ours over METIS's."""

from typing import Any

from common import timed
from machine import Machine, Race, Row, Share

import spreorder as spr


def measure(a: Any, machine: Machine) -> Row:
    if a.shape[0] != a.shape[1]:
        return {}
    seconds = machine.wall_seconds(lambda: spr.reorder(a, "nd"))
    theirs, their_seconds = timed(lambda: spr.reorder(a, "metis-nd"))
    ours, peer = (spr.info(each.permute(a), fill=True) for each in (spr.reorder(a, "nd"), theirs))
    shares: Row = {key.title(): Share(ours[key], peer[key]) for key in ("fill", "flops")}
    return {"Time": Race(seconds, their_seconds), **shares}
