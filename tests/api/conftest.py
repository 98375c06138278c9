import functools
import importlib

import pytest

from tests.support import compiling, reference
from tests.support.models import model_source

# Destroying one of OpenVINO's compiled models just after a Python callback ran on it can hang the process.
_kept_alive = []


class Library:
    """`openvino` or `ovkv` behind one name, with the device and config that make it exact."""

    def __init__(self, name):
        self.module = importlib.import_module(name)
        self.is_reference = name == "openvino"
        self.device = "CPU" if self.is_reference else "AUTO"
        self.config = reference.EXACT_CONFIG if self.is_reference else {"EXECUTION_MODE_HINT": "ACCURACY"}
        self._compile_reference = functools.cache(reference.compile_reference)
        _kept_alive.append(self._compile_reference)

    def __getattr__(self, name):
        return getattr(self.module, name)

    def compiled(self, model):
        return self._compile_reference(model) if self.is_reference else compiling.compile_exact(model)

    def compile_again(self, model):
        """For tests that use the compiled model's hidden request."""
        return self.module.Core().compile_model(model_source(model), self.device, self.config)

    def request(self, model):
        return self.compiled(model).create_infer_request()


@pytest.fixture(params=["openvino", "ovkv"])
def ov(request):
    """Runs the test once for each library: what it asserts is OpenVINO's behaviour."""
    return Library(request.param)
