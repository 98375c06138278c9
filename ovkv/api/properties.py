"""The values that get_property returns, in OpenVINO's types."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import openvino as ov

from ovkv.config import Config
from ovkv.device.discovery import DeviceInfo
from ovkv.errors import InputError
from ovkv.state.encoding import PageFormat

OPTIMAL_REQUESTS = 16  # waiting steps share passes, and a pass of this many costs little more than a few
# OpenVINO's settings that programs often read. They have no effect here.
_IGNORED_DEFAULTS = {
    "PERFORMANCE_HINT": ov.properties.hint.PerformanceMode.LATENCY,
    "PERFORMANCE_HINT_NUM_REQUESTS": 0,
    "MODEL_PRIORITY": ov.properties.hint.Priority.MEDIUM,
    "NUM_STREAMS": 1,
    "INFERENCE_NUM_THREADS": 0,
    "SCHEDULING_CORE_TYPE": ov.properties.hint.SchedulingCoreType.ANY_CORE,
    "ENABLE_CPU_PINNING": False,
    "ENABLE_HYPER_THREADING": True,
    "ENABLE_MMAP": True,
    "LOG_LEVEL": ov.properties.log.Level.NO,
    "DEVICE_ID": "",
}


def device_properties(info: DeviceInfo) -> dict[str, Any]:
    return {
        "FULL_DEVICE_NAME": info.full_name,
        "DEVICE_ARCHITECTURE": info.platform,
        "DEVICE_TYPE": getattr(ov.properties.device.Type, "INTEGRATED" if info.uses_host_memory else "DISCRETE"),
        "INFERENCE_NUM_THREADS": info.compute_units if info.runs_on_host else 0,
        "OPTIMIZATION_CAPABILITIES": ["FP32", "INT8"],
        "RANGE_FOR_ASYNC_INFER_REQUESTS": (1, OPTIMAL_REQUESTS, 1),
        "RANGE_FOR_STREAMS": (1, 1),
        "EXECUTION_DEVICES": [info.name],
        "OPTIMAL_NUMBER_OF_INFER_REQUESTS": OPTIMAL_REQUESTS,
    }


def ignored_properties(settings: Mapping[str, str]) -> dict[str, Any]:
    """Each reads back as it was set: in its default's type where the text has one, or else as text."""
    return _IGNORED_DEFAULTS | {key: _typed(text, _IGNORED_DEFAULTS.get(key)) for key, text in settings.items()}


def _typed(text: str, default: Any) -> Any:
    if isinstance(default, bool):
        return text.upper() in ("YES", "TRUE")
    if isinstance(default, int):
        with suppress(ValueError):
            return int(text)
    return getattr(type(default), "__members__", {}).get(text.upper(), text)


def config_properties(config: Config, formats: Collection[PageFormat] = ()) -> dict[str, Any]:
    def precision(*roles: str) -> ov.Type:
        used = {page.precision for page in formats if page.role in roles} or {config.precisions[r] for r in roles}
        return getattr(ov.Type, used.pop() if len(used) == 1 else "dynamic")

    return {
        "KV_CACHE_PRECISION": precision("key", "value"),
        "KEY_CACHE_PRECISION": precision("key"),
        "VALUE_CACHE_PRECISION": precision("value"),
        "INFERENCE_PRECISION_HINT": ov.Type.f16 if config.half_weights else ov.Type.f32,
        "EXECUTION_MODE_HINT": getattr(ov.properties.hint.ExecutionMode, config.mode),
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": config.quantization_group,
        "KV_CACHE_TOKENS": config.cache_tokens,
        "KV_CACHE_BYTES": config.cache_bytes,
        "PREFIX_CACHE_BYTES": config.prefix_cache_bytes,
        "STATE_DIR": str(config.state_dir or ""),
        "STATE_DIR_BYTES": config.state_dir_bytes,
        "CACHE_DIR": str(config.cache_dir or ""),
        "PERF_COUNT": config.profiling,
    }


def look_up(properties: Mapping[str, Any], name: Any) -> Any:
    if str(name) == "SUPPORTED_PROPERTIES":
        return dict.fromkeys(["SUPPORTED_PROPERTIES", *properties], "RO")
    if str(name) not in properties:
        raise InputError(f"ovkv has no property {str(name)!r}; it has {', '.join(properties)}")
    return properties[str(name)]
