"""The exports that scripts/families_export.py makes. Each is named "<transformers version>/<family>"."""

import functools
import zipfile
from pathlib import Path

import openvino as ov

FOLDER = Path(__file__).parent / "exports"
EXPORTS = sorted(f"{path.parent.name.removeprefix('transformers-')}/{path.stem}" for path in FOLDER.glob("*/*.zip"))
SEQ2SEQ = [name for name in EXPORTS if name.endswith(("/t5", "/whisper"))]
DECODERS = [name for name in EXPORTS if name not in SEQ2SEQ]
VOCABULARY = 99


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
