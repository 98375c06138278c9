"""Builds OpenCL programs, each once: in memory for this process and as a binary on disk for the next."""

import functools
import threading
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyopencl as cl

from ovkv.device.cache import DiskCache
from ovkv.errors import DeviceError

BUILD_OPTIONS = ("-cl-std=CL1.2", "-w")

_PACKAGE = Path(__file__).resolve().parent.parent
_KERNEL_FOLDER = _PACKAGE / "opencl" if (_PACKAGE / "opencl").is_dir() else _PACKAGE.parent / "opencl"


@functools.cache
def kernel_source(name: str) -> str:
    try:
        text = (_KERNEL_FOLDER / f"{name}.cl").read_text(encoding="utf-8")
    except OSError as error:
        raise DeviceError(f"Cannot read the kernel file {name}.cl: {error}") from error
    return f'#line 1 "{name}.cl"\n{text}\n'


def assemble_source(files: Sequence[str], defines: Mapping[str, object], source: str) -> str:
    """Defines go in the text, where a value may hold spaces, and not in the options."""
    lines = [f"#define {name} {int(value) if isinstance(value, bool) else value}\n" for name, value in defines.items()]
    return "".join([*sorted(lines), *map(kernel_source, ["common", *files]), '#line 1 "generated"\n', source, "\n"])


class ProgramCache:
    """Safe from many threads. `compilations` counts the programs that were built from source."""

    def __init__(self, context: cl.Context, disk: DiskCache) -> None:
        self.compilations = 0
        self._context = context
        self._disk = disk
        self._programs: dict[str, cl.Program] = {}
        self._lock = threading.Lock()

    def get(self, *sources: str) -> cl.Program:
        """Several sources are compiled apart and linked."""
        key = "\0".join([str(BUILD_OPTIONS), *sources])
        with self._lock:
            if key not in self._programs:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", cl.CompilerWarning)  # some drivers log even a clean build
                    self._programs[key] = self._load(key) or self._compile(key, sources)
            return self._programs[key]

    def _load(self, key: str) -> cl.Program | None:
        binary = self._disk.read("programs", key)
        if not binary:
            return None
        try:
            return cl.Program(self._context, self._context.devices, [binary]).build(list(BUILD_OPTIONS))
        except cl.Error:
            return None

    def _compile(self, key: str, sources: Sequence[str]) -> cl.Program:
        # From a bare program pyopencl neither keeps a second cache nor leaves failed sources in the temporary folder.
        parts = [cl.Program(cl._cl._Program(self._context, source)) for source in sources]
        try:
            if len(parts) == 1:
                program = parts[0].build(list(BUILD_OPTIONS))
            else:
                program = cl.link_program(self._context, [part.compile(list(BUILD_OPTIONS)) for part in parts])
            # PoCL generates machine code here, which keeps that wait out of the first launch.
            binary = program.get_info(cl.program_info.BINARIES)[0]
        except cl.Error as error:
            raise DeviceError(f"The OpenCL driver could not build a program:\n{error}") from error
        self.compilations += 1
        self._disk.write("programs", key, bytes(binary))
        return program
