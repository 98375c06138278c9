"""The committed models. Helpers take a model as the name of one, a path, or a function that builds an ov.Model."""

from pathlib import Path

MODELS_FOLDER = Path(__file__).parents[1] / "models"
WEIGHT_FORMATS = ["llama-f32", "llama-f16", "llama-int8", "llama-int4"]

# The smallest vocabulary among them, llama-f16's.
COMMON_VOCABULARY = 251


def model_xml(name):
    return MODELS_FOLDER / name / "openvino_model.xml"


def model_source(model):
    """What compile_model takes, in either library."""
    if callable(model):
        return model()
    return model_xml(model) if isinstance(model, str) else model
