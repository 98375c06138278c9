"""The values that get_property returns, in OpenVINO's types."""

from collections.abc import Mapping
from typing import Any

import openvino as ov

from ovkv.config import Config
from ovkv.device.discovery import DeviceInfo
from ovkv.errors import InputError

OPTIMAL_REQUESTS = 16  # waiting steps share passes, and a pass of this many costs little more than a few


def device_properties(info: DeviceInfo) -> dict[str, Any]:
    return {
        "FULL_DEVICE_NAME": info.full_name,
        "DEVICE_ARCHITECTURE": info.platform,
        "EXECUTION_DEVICES": [info.name],
        "OPTIMAL_NUMBER_OF_INFER_REQUESTS": OPTIMAL_REQUESTS,
    }


def config_properties(config: Config) -> dict[str, Any]:
    same = config.key_precision == config.value_precision
    return {
        "KV_CACHE_PRECISION": getattr(ov.Type, config.key_precision if same else "dynamic"),
        "KEY_CACHE_PRECISION": getattr(ov.Type, config.key_precision),
        "VALUE_CACHE_PRECISION": getattr(ov.Type, config.value_precision),
        "INFERENCE_PRECISION_HINT": ov.Type.f32,
        "EXECUTION_MODE_HINT": getattr(ov.properties.hint.ExecutionMode, config.mode),
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": config.quantization_group,
        "KV_CACHE_TOKENS": config.cache_tokens,
        "KV_CACHE_BYTES": config.cache_bytes,
        "CACHE_DIR": str(config.cache_dir or ""),
        "PERF_COUNT": config.profiling,
    }


def look_up(properties: Mapping[str, Any], name: Any) -> Any:
    if str(name) == "SUPPORTED_PROPERTIES":
        return dict.fromkeys(["SUPPORTED_PROPERTIES", *properties], "RO")
    if str(name) not in properties:
        raise InputError(f"ovkv has no property {str(name)!r}; it has {', '.join(properties)}")
    return properties[str(name)]
