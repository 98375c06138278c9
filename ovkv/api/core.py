"""Core: devices, settings, and reading and compiling models."""

from collections.abc import Mapping
from typing import Any

import openvino as ov

from ovkv.api.compiled_model import CompiledModel
from ovkv.api.devices import choose_device, on_first_that_works
from ovkv.api.like_openvino import LikeOpenVino
from ovkv.api.properties import config_properties, device_properties, ignored_properties, look_up
from ovkv.config import normalize, resolve
from ovkv.device.discovery import DeviceInfo, list_devices
from ovkv.device.system.memory import require_memory
from ovkv.errors import DeviceError, InputError
from ovkv.models.finding import resolve_model
from ovkv.models.loading import ModelSource, model_source
from ovkv.models.names import names_gguf

_ALL_DEVICES = ""
_LEAST_COMPILE_BYTES = 32 << 20  # with less, libraries fail to load, in words that blame the model
_BUDGETS = ("KV_CACHE_TOKENS", "KV_CACHE_BYTES")


class Core(LikeOpenVino):
    _counterpart = ov.Core

    def __init__(self) -> None:
        self._settings: dict[str, dict[str, str]] = {}

    @property
    def available_devices(self) -> list[str]:
        return [info.name for info in list_devices()]

    def get_available_devices(self) -> list[str]:
        return self.available_devices

    def read_model(self, model: Any, weights: Any = None, config: Mapping[Any, Any] | None = None) -> ov.Model:
        normalize(config)
        return _source(model, weights).read().model

    def compile_model(
        self,
        model: Any,
        device_name: str | None = None,
        config: Mapping[Any, Any] | None = None,
        *,
        weights: Any = None,
    ) -> CompiledModel:
        """`model` is a Model, an .xml file or its folder, a GGUF file, or a Hub id such as `owner/name:Q4_K_M`."""
        device_name = "AUTO" if device_name in (None, "") else device_name
        # What was set for AUTO is kept under its first device's name.
        inherited, given = self._settings_for(choose_device(device_name).name), normalize(config)

        def compile_on(info: DeviceInfo) -> CompiledModel:
            return CompiledModel(source, info, _merged(_merged(inherited, self._settings.get(info.name, {})), given))

        require_memory(_LEAST_COMPILE_BYTES, "compiling the model")
        try:
            source = ModelSource.of(model) if isinstance(model, ov.Model) else model
            source = source if isinstance(source, ModelSource) else _source(model, weights)
            return on_first_that_works(device_name, compile_on)
        except MemoryError as error:
            raise DeviceError(f"Out of memory for compiling the model. {error}".strip()) from error

    def set_property(self, device_name: Any = _ALL_DEVICES, properties: Any = None) -> None:
        """set_property(properties) for all devices, or set_property(device_name, properties)."""
        if properties is None:
            device_name, properties = _ALL_DEVICES, device_name
        settings = normalize(dict([properties]) if isinstance(properties, tuple) else properties)
        name = _ALL_DEVICES if device_name == _ALL_DEVICES else choose_device(device_name).name
        self._settings[name] = _merged(self._settings.get(name, {}), settings)

    def get_property(self, device_name: Any, property: Any = None) -> Any:
        """get_property(device_name, property), or get_property(property) for what was set for all devices."""
        if property is None:
            settings, known, property = self._settings_for(_ALL_DEVICES), {}, device_name
        else:
            info = choose_device(device_name)
            settings, known = self._settings_for(info.name), device_properties(info)
        known |= ignored_properties(settings) | config_properties(resolve(settings, {}))
        return look_up(known | {"AVAILABLE_DEVICES": self.available_devices}, property)

    def _settings_for(self, name: str) -> dict[str, str]:
        return _merged(self._settings.get(_ALL_DEVICES, {}), self._settings.get(name, {}))


def _source(model: Any, weights: Any) -> ModelSource:
    if not names_gguf(model):
        return model_source(model, weights)
    if weights is not None:
        raise InputError(f"{model} is GGUF, which holds its own weights")
    return model_source(resolve_model(model))


def _merged(earlier: Mapping[str, str], later: Mapping[str, str]) -> dict[str, str]:
    """A later budget replaces an earlier one in either unit."""
    replaced = _BUDGETS if any(key in later for key in _BUDGETS) else ()
    return {key: value for key, value in earlier.items() if key not in replaced} | dict(later)


def compile_model(
    model: Any, device_name: str | None = "AUTO", config: Mapping[Any, Any] | None = None
) -> CompiledModel:
    return Core().compile_model(model, device_name, config)
