"""A forked child has none of the threads that held its parent's locks."""

import os
import threading
import weakref

_holders: "weakref.WeakSet[Locked]" = weakref.WeakSet()


class Locked:
    """An object whose `lock` is free in a forked child. It must stay usable if a fork cuts a turn
    short."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        _holders.add(self)


def _renew_locks() -> None:
    for holder in _holders:
        holder.lock = threading.RLock()


os.register_at_fork(after_in_child=_renew_locks)
