"""Going on with a reply at another replica."""

from collections import defaultdict, deque

from ovkv.cli.serve.errors import ApiError
from ovkv.cli.serve.job import Admitted, Delta, Event, Usage


class Replay:
    """Tells a second attempt's new events from those that the client has.

    A job has a seed and results are invariant, so another replica repeats each choice's deltas exactly.
    """

    def __init__(self, delivered: list[Event]) -> None:
        self._was_admitted = bool(delivered)
        self._expected: defaultdict[int, deque[Delta]] = defaultdict(deque)
        for event in delivered:
            if isinstance(event, Delta):
                self._expected[event.index].append(event)

    def is_new(self, event: Event) -> bool:
        if isinstance(event, Admitted):
            return not self._was_admitted
        if isinstance(event, Usage) or not self._expected[event.index]:
            return True
        if self._expected[event.index].popleft() != event:
            message = "The replica was lost, and the next one's device gives other tokens; send the call again"
            raise ApiError(503, message, code="replica_lost")
        return False
