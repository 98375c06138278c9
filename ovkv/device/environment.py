"""Settings that PoCL and pyopencl read once, before the first OpenCL call. The user's own always win."""

import atexit
import os
import shutil
import tempfile

import pyopencl as cl

from ovkv.device.cache import is_writable, user_cache_folder

_POCL_THREAD_LIMITS = ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")


def prepare_environment() -> None:
    # Otherwise PoCL compiles a kernel again for each local size and for global sizes past 65,535.
    os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")

    # Linux tends to wake PoCL's threads on one core, where they take turns. PoCL pins thread i to core i, which is
    # right only for a process that may use every core.
    if _may_use_every_core() and not any(name in os.environ for name in _POCL_THREAD_LIMITS):
        os.environ.setdefault("POCL_AFFINITY", "1")

    # PoCL offers no device at all when it cannot write to its cache.
    if "POCL_CACHE_DIR" not in os.environ and not _has_user_cache("pocl"):
        folder = tempfile.mkdtemp(prefix="ovkv-pocl-")
        atexit.register(_remove_own_folder, folder, os.getpid())
        os.environ["POCL_CACHE_DIR"] = folder

    # pyopencl opens a database there when the first kernel is made. It has read PYOPENCL_NO_CACHE by now.
    if not _has_user_cache("pytools"):
        cl._PYOPENCL_NO_CACHE = True


def _may_use_every_core() -> bool:
    return hasattr(os, "sched_getaffinity") and os.sched_getaffinity(0) == set(range(os.cpu_count() or 0))


def _has_user_cache(application: str) -> bool:
    folder = user_cache_folder(application)
    return folder is not None and is_writable(folder)


def _remove_own_folder(folder: str, owner_pid: int) -> None:
    if os.getpid() == owner_pid:
        shutil.rmtree(folder, ignore_errors=True)
