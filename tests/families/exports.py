"""The exports that scripts/families_export.py makes. Each is named "<transformers version>/<family>"."""

import functools
import zipfile
from pathlib import Path

import openvino as ov
import pytest

FOLDER = Path(__file__).parent / "exports"
EXPORTS = sorted(f"{path.parent.name.removeprefix('transformers-')}/{path.stem}" for path in FOLDER.glob("*/*.zip"))
SEQ2SEQ = [name for name in EXPORTS if name.endswith(("/t5", "/whisper"))]
DECODERS = [name for name in EXPORTS if name not in SEQ2SEQ]
VOCABULARY = 99
# These add no new kind of graph, so only `make test-families` runs them.
SIMILAR = {
    *(f"4/{name}" for name in ("bitnet", "bloom", "codegen", "cohere", "dbrx", "deepseek_v2", "exaone4", "falcon")),
    *(f"4/{name}" for name in ("gpt2", "gpt_bigcode", "gpt_neox", "marian", "mistral-4096", "opt", "phi", "qwen2")),
    *(f"5/{name}" for name in ("afmoe", "arcee", "bart", "bigbird_pegasus", "biogpt", "blenderbot", "cohere2")),
    *(f"5/{name}" for name in ("blenderbot-small", "gemma2", "gemma3", "gemma3-vision", "gemma4", "gemma4_unified")),
    *(f"5/{name}" for name in ("gemma4_moe-vision", "glm4", "granitemoe-2.4", "granitemoehybrid-2.4", "hunyuan")),
    *(f"5/{name}" for name in ("lfm2", "mbart", "ministral3", "muse_glimmer", "olmo", "persimmon", "qwen2_moe")),
    *(f"5/{name}" for name in ("qwen2_vl", "qwen3_5-vision", "qwen3_5_moe", "smollm3")),
}


def swept(names):
    return [pytest.param(name, marks=[pytest.mark.sweep] * (name in SIMILAR)) for name in names]


def exported(name, part=None):
    """A function that reads the model, as the helpers in tests.support take it. `part` is "encoder" or "decoder"."""
    return _reader(name, f"openvino_{part}_model" if part else "openvino_model")


@functools.cache
def _reader(name, stem):
    """One for each model, since the helpers know a compiled model by it."""

    def read():
        with zipfile.ZipFile(FOLDER / f"transformers-{name}.zip") as archive:
            return ov.Core().read_model(archive.read(f"{stem}.xml"), archive.read(f"{stem}.bin"))

    return read
