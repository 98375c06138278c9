"""Errors as an OpenAI client expects them."""

from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class ApiError(Exception):
    """Its message may quote the caller, so it goes to the caller and never to a log."""

    status: int
    message: str
    param: str | None = None
    code: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return ApiError, (self.status, self.message, self.param, self.code)

    @property
    def body(self) -> dict[str, Any]:
        kind = "rate_limit_error" if self.status == 429 else "invalid_request_error"
        kind = "server_error" if self.status >= 500 else kind
        return {"error": {"message": self.message, "type": kind, "param": self.param, "code": self.code}}

    @property
    def headers(self) -> dict[str, str]:
        by_status = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 429: {"Retry-After": "1"}}
        return by_status.get(self.status, {})


def bad_field(field: str, reason: object) -> ApiError:
    return ApiError(400, f"{field}: {reason}", field)


def queue_full(max_queue: int) -> ApiError:
    return ApiError(429, f"The server is busy and its queue of {max_queue} calls is full", code="queue_full")


def queue_timeout(seconds: int) -> ApiError:
    return ApiError(429, f"The server is busy: the call waited {seconds} s for room", code="queue_timeout")


def not_erased(cause: str) -> ApiError:
    return ApiError(503, f"{cause}, so not all is erased; send the call again", code="not_erased")


def shutting_down() -> ApiError:
    return ApiError(503, "The server is shutting down", code="shutting_down")
