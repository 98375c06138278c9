"""Runs a kernel in a child process, for code that may abort the driver or hit an illegal instruction.

The child loads this file alone, so it imports nothing from ovkv.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence

import pyopencl as cl

_TIMEOUT_SECONDS = 120
_STARTED, _PASSED = "trial started", "trial passed"
_STOPPED_FROM_OUTSIDE = (-2, -9, -15)  # SIGINT, SIGKILL, SIGTERM


def passes_trial(handle: cl.Device, source: str, options: Sequence[str] = ()) -> bool | None:
    """Whether `kernel void trial(global int *passed)` builds, runs as one work-item and sets `*passed` to 1.

    None if the child never got to try, or was stopped from outside.
    """
    job = {"identity": _identity(handle), "source": source, "options": list(options), "path": sys.path}
    try:
        child = subprocess.run(
            [sys.executable, "-c", _CHILD, __file__],
            input=json.dumps(job),
            env={**os.environ, "PYOPENCL_NO_CACHE": "1"},  # the user's cache folder may be read-only
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    if _STARTED not in child.stdout or child.returncode in _STOPPED_FROM_OUTSIDE:
        return None
    return child.returncode == 0 and _PASSED in child.stdout


# The child finds pyopencl where this process did.
_CHILD = """
import json, runpy, sys
job = json.load(sys.stdin)
sys.path[:] = job.pop("path")
runpy.run_path(sys.argv[1])["_run_trial"](**job)
"""


def _identity(handle: cl.Device) -> list[str]:
    return [handle.platform.version, handle.name, handle.driver_version]


def _find_device(identity: list[str]) -> cl.Device:
    platforms = (platform for platform in cl.get_platforms() if platform.version == identity[0])
    return next(handle for platform in platforms for handle in platform.get_devices() if _identity(handle) == identity)


def _run_trial(identity: list[str], source: str, options: list[str]) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash is an answer here
    context = cl.Context([_find_device(identity)])
    queue = cl.CommandQueue(context)
    passed = bytearray(4)
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=passed)
    print(_STARTED, flush=True)
    cl.Kernel(cl.Program(context, source).build(options), "trial")(queue, (1,), (1,), buffer)
    cl.enqueue_copy(queue, passed, buffer)
    if int.from_bytes(passed, sys.byteorder) == 1:
        print(_PASSED)
