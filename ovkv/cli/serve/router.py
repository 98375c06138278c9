"""Which replica gets a call: a hook of Ray Serve's, over its ring of session ids."""

from typing import Any

from ray.serve.experimental.consistent_hash_router import ConsistentHashRouter
from ray.serve.request_router import PendingRequest, RunningReplica


class PrefixRouter(ConsistentHashRouter):
    """The conversation's own replica, or the next on the ring that has room, or the one with the shortest queue.

    Ray's `max_ongoing_requests` would do the first two, but health checks and metrics wait behind it like calls.
    """

    def initialize_state(self, **options: Any) -> None:
        self._max_running = options.pop("max_running")
        super().initialize_state(**options)

    async def choose_replicas(
        self, candidate_replicas: list[RunningReplica], pending_request: PendingRequest | None = None
    ) -> list[list[RunningReplica]]:
        def place_in_queue(rank: list[RunningReplica]) -> int:
            calls = self.replica_queue_len_cache.get(rank[0].replica_id) or 0
            return max(calls + 1 - self._max_running, 0)

        return sorted(await super().choose_replicas(candidate_replicas, pending_request), key=place_in_queue)
