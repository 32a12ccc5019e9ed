"""How long jobs report, and how they are cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It may raise `CancelledError`."""


def unwatched(share: float) -> None:
    """The callback for a job that nobody watches."""
