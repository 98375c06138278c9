"""The settings of a compiled model, read from OpenVINO-style keys and values."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ovkv.errors import InputError

PRECISIONS = ("u8", "f32", "f16", "u4")
DEFAULT_STATE_DIR_BYTES = 16 << 30
MODES = ("PERFORMANCE", "ACCURACY")
_NO_CHOICE = ("dynamic", "undefined")  # OpenVINO's names for a type that is left to the plugin
_HINTS = ("f16", "f32", "bf16", *_NO_CHOICE)  # bf16 means f16
_STAND_INS = {"bf16": "f16", "i8": "u8", "i4": "u4"}  # for cache types that only OpenVINO has
_KEYS = (
    "KV_CACHE_PRECISION",
    "KEY_CACHE_PRECISION",
    "VALUE_CACHE_PRECISION",
    "DYNAMIC_QUANTIZATION_GROUP_SIZE",
    "EXECUTION_MODE_HINT",
    "INFERENCE_PRECISION_HINT",
    "KV_CACHE_TOKENS",
    "KV_CACHE_BYTES",
    "PREFIX_CACHE_BYTES",
    "STATE_DIR",
    "STATE_DIR_BYTES",
    "CACHE_DIR",
    "PERF_COUNT",
)
_IGNORED_KEY_NAMES = """
    ACTIVATIONS_SCALE_FACTOR ALLOW_AUTO_BATCHING AUTO_BATCH_TIMEOUT CACHE_BLOB_ID CACHE_ENCRYPTION_CALLBACKS
    CACHE_MODE CACHE_PATH COMPILATION_NUM_THREADS CPU_DENORMALS_OPTIMIZATION CPU_RUNTIME_CACHE_CAPACITY
    CPU_SPARSE_WEIGHTS_DECOMPRESSION_RATE DEVICE_ID DEVICE_PROPERTIES ENABLE_CPU_PINNING ENABLE_CPU_RESERVATION
    ENABLE_HYPER_THREADING ENABLE_MMAP ENABLE_RUNTIME_FALLBACK ENABLE_STARTUP_FALLBACK ENABLE_TENSOR_PARALLEL
    ENABLE_WEIGHTLESS EXCLUSIVE_ASYNC_REQUESTS FORCE_TBB_TERMINATE GPU_DISABLE_WINOGRAD_CONVOLUTION
    GPU_ENABLE_KERNELS_REUSE GPU_ENABLE_LARGE_ALLOCATIONS GPU_ENABLE_LOOP_UNROLLING GPU_ENABLE_LORA_OPERATION
    GPU_ENABLE_SDPA_OPTIMIZATION GPU_HOST_TASK_PRIORITY GPU_QUEUE_PRIORITY GPU_QUEUE_THROTTLE INFERENCE_NUM_THREADS
    KEY_CACHE_GROUP_SIZE KEY_CACHE_QUANT_MODE LOG_LEVEL MODEL_DISTRIBUTION_POLICY
    MODEL_PRIORITY MULTI_DEVICE_PRIORITIES NUM_STREAMS PERFORMANCE_HINT PERFORMANCE_HINT_NUM_REQUESTS
    SCHEDULE_POLICY SCHEDULING_CORE_TYPE TBB_PARTITIONER VALUE_CACHE_GROUP_SIZE VALUE_CACHE_QUANT_MODE WEIGHTS_PATH
    WORKLOAD_TYPE COMPILE_FOR_ALL DEVICE_BIND_BUFFER DEVICES_UTILIZATION_THRESHOLD LOW_POWER_DEVICE MODEL_PTR
    PERF_CURVE_TABLE
"""
_IGNORED_KEYS = frozenset(_IGNORED_KEY_NAMES.split())
_logger = logging.getLogger("ovkv")


@dataclass(frozen=True)
class Config:
    mode: str = "PERFORMANCE"
    precisions: Mapping[str, str] = field(default_factory=lambda: {"key": "u8", "value": "u8"})
    widening_roles: frozenset[str] = frozenset({"key", "value"})  # where a variable with outliers gets a wider type
    quantization_group: int | None = None  # None leaves it to the device
    half_weights: bool = True  # whether large f32 matrices are stored as f16
    cache_tokens: int | None = None
    cache_bytes: int | None = None
    prefix_cache_bytes: int | None = None
    state_dir: Path | None = None
    state_dir_bytes: int = DEFAULT_STATE_DIR_BYTES
    cache_dir: Path | None = None
    profiling: bool = False

    @property
    def reduced_roles(self) -> set[str]:
        return {role for role, precision in self.precisions.items() if precision != "f32"}


def normalize(properties: Mapping[Any, Any] | None) -> dict[str, str]:
    """Checked keys and values as text. OpenVINO's other keys are kept, so that they can be read back."""
    if not isinstance(properties, Mapping | None):
        raise InputError(f"The config must be a dict, not {type(properties).__name__}")
    settings = {str(key): _text(value) for key, value in (properties or {}).items()}
    unknown = sorted(settings.keys() - _IGNORED_KEYS - set(_KEYS))
    if unknown:
        raise InputError(f"Unknown config key {', '.join(map(repr, unknown))}; ovkv's keys are {', '.join(_KEYS)}")
    _apply(Config(), settings)
    if ignored := sorted(settings.keys() & _IGNORED_KEYS):
        _logger.info("Ignoring OpenVINO settings that have no meaning here: %s", ", ".join(ignored))
    return settings


def runtime_options(options: Mapping[str, Any]) -> dict[str, str]:
    """Of a model's own, those that count."""
    return {key: _text(value) for key, value in options.items() if key.endswith(("PRECISION", "GROUP_SIZE"))}


def resolve(settings: Mapping[str, str], model_options: Mapping[str, str]) -> Config:
    """The defaults, then the model's runtime_options(), then the caller's normalized settings."""
    base = _apply(Config(), model_options)
    # What a model asks for is a default, which its own outliers may still widen.
    roles = frozenset(role for role, precision in base.precisions.items() if precision != "u4")
    return _apply(replace(base, widening_roles=roles), settings)


def _text(value: Any) -> str:
    """Strings, numbers, paths and OpenVINO's types, enums and OVAny."""
    if type(value).__name__ == "OVAny":
        value = value.value
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if hasattr(value, "get_type_name"):
        return value.get_type_name()
    if isinstance(value, bool):
        return "YES" if value else "NO"
    return str(getattr(value, "name", value))


def _apply(base: Config, settings: Mapping[str, str]) -> Config:
    def choice(key: str, allowed: tuple[str, ...], default: str) -> str:
        text = settings.get(key, default)
        for value in allowed:
            if value.lower() == text.strip().lower():
                return value
        raise InputError(f"{key} is {text!r}; it must be one of {', '.join(allowed)}")

    def number(key: str, least: int, default: int | None) -> int | None:
        if key not in settings:
            return default
        text = settings[key].strip()
        if not (text.isascii() and text.isdigit() and len(text) <= 20 and int(text) >= least):
            raise InputError(f"{key} is {text!r}; it must be a whole number of at least {least}")
        return int(text)

    def folder(key: str) -> Path | None:
        return Path(os.path.expanduser(settings[key])) if settings.get(key) else None

    if "KV_CACHE_TOKENS" in settings and "KV_CACHE_BYTES" in settings:
        raise InputError("Give the budget as KV_CACHE_TOKENS or as KV_CACHE_BYTES, not both")
    mode = choice("EXECUTION_MODE_HINT", MODES, base.mode)
    exact = mode == "ACCURACY"
    precisions, widening = {}, set(base.widening_roles)
    for role, default in base.precisions.items():
        precisions[role] = "f32" if exact else default
        for key in ("KV_CACHE_PRECISION", f"{role.upper()}_CACHE_PRECISION"):
            asked = choice(key, (*PRECISIONS, *_STAND_INS, *_NO_CHOICE), "dynamic")
            if asked not in _NO_CHOICE:
                precisions[role] = _STAND_INS.get(asked, asked)
                (widening.add if asked == "bf16" else widening.discard)(role)  # bf16 has f32's range
    hint = choice("INFERENCE_PRECISION_HINT", _HINTS, "dynamic")
    return Config(
        mode=mode,
        precisions=precisions,
        widening_roles=frozenset(widening),
        quantization_group=number("DYNAMIC_QUANTIZATION_GROUP_SIZE", 0, 0 if exact else base.quantization_group),
        half_weights=not exact if hint in _NO_CHOICE else hint != "f32",
        cache_tokens=number("KV_CACHE_TOKENS", 1, None),
        cache_bytes=number("KV_CACHE_BYTES", 1, None),
        prefix_cache_bytes=number("PREFIX_CACHE_BYTES", 0, None),
        state_dir=folder("STATE_DIR"),
        state_dir_bytes=number("STATE_DIR_BYTES", 1, None) or DEFAULT_STATE_DIR_BYTES,
        cache_dir=folder("CACHE_DIR"),
        profiling=choice("PERF_COUNT", ("NO", "YES", "FALSE", "TRUE"), "NO") in ("YES", "TRUE"),
    )
