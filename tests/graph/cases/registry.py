"""The decorators that list a case."""

CASES, DEVICE_ONLY = [], set()


def case(function):
    CASES.append(function)
    return function


def device_case(function):
    """Products are never computed on the host."""
    DEVICE_ONLY.add(function)
    return case(function)
