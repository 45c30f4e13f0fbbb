"""nd beside METIS_NodeND. The factor's fill and flops are ours over METIS's."""

from typing import Any

from machine import Machine, Race, Row

import spreorder as spr

METHODS = ("nd", "metis-nd")


def measure(a: Any, machine: Machine) -> Row:
    if a.shape[0] != a.shape[1]:
        return {}

    def seconds(method: str) -> float:
        return machine.wall_seconds(lambda: spr.reorder(a, method))

    ours, peer = (spr.info(spr.reorder(a, each).permute(a), fill=True) for each in METHODS)
    ratios: Row = {key.title(): f"{ours[key] / peer[key]:.2f}x" for key in ("fill", "flops")}
    return {"Time": Race(*map(seconds, METHODS)), **ratios}
