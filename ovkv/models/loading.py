"""Reads a model with OpenVINO's parser, and says what is wrong with files that it cannot read."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import openvino as ov
from openvino.frontend import FrontEndManager

from ovkv.errors import InputError
from ovkv.runtime.facts import FileIdentity

# OpenVINO offers a file to each format in turn, and TensorFlow's parser prints its complaints to standard error.
_QUIET_FORMATS = ("ir", "onnx", "tflite", "paddle", "pytorch")
_TENSORFLOW_SUFFIXES = (".pb", ".pbtxt", ".meta")


class LoadedModel(NamedTuple):
    model: ov.Model
    original: ov.Model | None = None  # if ovkv added optional inputs: the model that snapshots belong to


class ModelSource(NamedTuple):
    """A model that need not be read, if the cache has what was made of these files."""

    read: Callable[[], LoadedModel]
    files: FileIdentity | None = None  # only if nobody has the chance to change the model

    @classmethod
    def of(cls, model: ov.Model) -> Self:
        return cls(lambda: LoadedModel(model))


@cache
def openvino_core() -> ov.Core:
    """One for the process: a Core unloads its libraries when it goes, and the next loads them again."""
    return ov.Core()


def read_model(model: Any, weights: Any = None) -> ov.Model:
    """`model` is a model file, the folder of one, or IR in memory with its weights."""
    return model_source(model, weights).read().model


def model_source(model: Any, weights: Any = None) -> ModelSource:
    """Takes what read_model() takes."""
    in_memory = not isinstance(model, str | os.PathLike) or (isinstance(model, str) and model.lstrip().startswith("<"))
    if in_memory:
        try:
            return ModelSource.of(openvino_core().read_model(model, *([] if weights is None else [weights])))
        except (RuntimeError, TypeError) as error:
            raise InputError(f"Cannot read a model from this {type(model).__name__}: {_reason(error)}") from error
    if not isinstance(weights, str | os.PathLike | None):
        raise InputError(f"The weights of a model file must be a path, not {type(weights).__name__}")
    with _file_errors():
        path = _model_file(Path(model))
        weights = Path(weights) if weights else path.with_suffix(".bin")
        # Another format may take its weights from files of its own choice.
        files = FileIdentity.of([path, weights], ov.get_version()) if _reads("ir", path) else None
    return ModelSource(lambda: LoadedModel(_read_files(path, weights)), files)


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {str(error.filename)[:500]!r}: {error.strerror}") from error


@_file_errors()
def _read_files(path: Path, weights: Path) -> ov.Model:
    if path.suffix not in _TENSORFLOW_SUFFIXES and not any(_reads(name, path) for name in _QUIET_FORMATS):
        raise InputError(
            f"{str(path)!r} is not a model that OpenVINO can read, such as IR (.xml) or ONNX. For a Hugging Face "
            "checkpoint, give `ovkv convert` its folder"
        )
    try:
        return openvino_core().read_model(path, weights) if weights.is_file() else openvino_core().read_model(path)
    except RuntimeError as error:
        if "bin file" not in str(error) and "weights" not in str(error).lower():
            raise InputError(f"Cannot read the model {str(path)!r}: {_reason(error)}") from error
        state = "is missing"
        if weights.is_file():
            state = f"is cut off or is another model's ({weights.stat().st_size:,} bytes)"
        raise InputError(f"The weights file {str(weights)!r} {state}. Download or export the model again") from error


def _reads(format_name: str, path: Path) -> bool:
    with path.open("rb"), suppress(RuntimeError):  # A file that cannot be opened has a reason of its own.
        return _front_ends().load_by_framework(format_name).supported(str(path))
    return False


@cache
def _front_ends() -> FrontEndManager:
    return FrontEndManager()


def _model_file(path: Path) -> Path:
    if path.is_file():
        return path
    if not path.is_dir():
        raise InputError(f"There is no model at {str(path)!r}")
    if (path / "openvino_model.xml").is_file():
        return path / "openvino_model.xml"
    found = sorted(file.name for file in path.glob("*.xml") if "tokenizer" not in file.name)
    if not found and (files := sorted(path.glob("*.gguf"))):
        raise InputError(f"{path} holds GGUF files; give one of them, such as {files[0]}")
    if len(found) != 1:
        advice = f"name one of {', '.join(found)}" if found else "`ovkv convert` makes one from safetensors"
        raise InputError(f"The folder {str(path)!r} holds {len(found)} OpenVINO models (.xml); {advice}")
    return path / found[0]


def _reason(error: Exception) -> str:
    """Without the lines that only locate OpenVINO's own source."""
    lines = [line.strip() for line in str(error).splitlines() if not line.startswith(("Exception from", "Check '"))]
    return " ".join(filter(None, lines))[:500]
