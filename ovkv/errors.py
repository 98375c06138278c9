"""Every error that ovkv raises on purpose."""


class Error(RuntimeError):
    """Base of ovkv's errors. A RuntimeError, as OpenVINO's are."""


class InputError(Error):
    """An argument, an input tensor or a file is not valid."""


class StateError(Error):
    """The request's state does not allow the operation."""


class CacheFullError(Error):
    """The step needs more pages than the budget has left."""

    wanted_pages = wanted_bytes = 0  # at least, for the call that was refused
    missing_pages = 0

    def for_want_of(self, pages: int = 0, nbytes: int = 0, missing_pages: int = 0) -> "CacheFullError":
        self.wanted_pages, self.wanted_bytes, self.missing_pages = pages, nbytes, missing_pages
        return self


class UnsupportedModelError(Error):
    """The model needs something that ovkv lacks."""


class DeviceError(Error):
    """The OpenCL driver or device is missing or failed."""


class Cancelled(Error):
    def __init__(self, message: str = "Infer Request was canceled") -> None:
        super().__init__(message)


class WouldWait(Error):
    """On the scheduler's thread, which must wait for neither the disk nor a step. The loop goes on in another."""


def as_ovkv_error(error: BaseException, what: str = "The step failed") -> Error:
    if isinstance(error, Error):
        return error
    wrapped = Error(f"{what}: {error!r}")
    wrapped.__cause__ = error
    return wrapped
