"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ovkv.cli.progress import working
from ovkv.config import DEFAULT_STATE_DIR_BYTES
from ovkv.errors import InputError
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.llm import LLM

DEFAULT_MAX_NEW_TOKENS = 256
_KEPT_SCOPE = "ovkv command line"

Precision = Literal["f32", "f16", "u8", "u4"]


def _panel(title: str, help_text: str, *names: str, metavar: str | None = None) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help_text, metavar=metavar, rich_help_panel=title)


_RUNTIME = "Runtime"

Model = Annotated[
    str, typer.Argument(metavar="MODEL", help="An IR folder, a .gguf file, or a Hugging Face id or folder.")
]
System = Annotated[str | None, typer.Option("--system", metavar="TEXT", help="The system message.")]
MaxNewTokens = Annotated[int, typer.Option("--max-new-tokens", min=1, metavar="N", help="Longest reply, in tokens.")]
Images = Annotated[
    list[Path] | None, typer.Option("--image", "-i", metavar="FILE", help="An image to ask about; may be repeated.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

Device = Annotated[str, _panel(_RUNTIME, "AUTO, or a name from `ovkv devices`.", "--device", metavar="NAME")]
KvPrecision = Annotated[Precision | None, _panel(_RUNTIME, "How keys and values are stored.", "--kv-precision")]
Config = Annotated[
    list[str] | None, _panel(_RUNTIME, "A setting for compile_model; may be repeated.", "--config", metavar="KEY=VALUE")
]
Draft = Annotated[
    str | None, _panel(_RUNTIME, "A small model with the same tokens, which guesses ahead.", "--draft", metavar="MODEL")
]
StateDir = Annotated[
    Path | None, _panel(_RUNTIME, "A private folder that keeps state for later runs.", "--state-dir", metavar="FOLDER")
]
StateDirBytes = Annotated[
    int | None,
    _panel(_RUNTIME, f"Its cap; {DEFAULT_STATE_DIR_BYTES >> 30} GiB by default.", "--state-dir-bytes", metavar="N"),
]


def parse_config(
    kv_precision: Precision | None,
    settings: list[str] | None,
    state_dir: Path | None = None,
    state_dir_bytes: int | None = None,
) -> dict[str, str]:
    config = {}
    for setting in settings or ():
        key, separator, value = setting.partition("=")
        if not separator:
            raise InputError(f"--config takes KEY=VALUE, not {setting!r}")
        config[key] = value
    for flag, key, given in (
        ("--kv-precision", "KV_CACHE_PRECISION", kv_precision),
        ("--state-dir", "STATE_DIR", state_dir),
        ("--state-dir-bytes", "STATE_DIR_BYTES", state_dir_bytes),
    ):
        if given is not None and config.setdefault(key, str(given)) != str(given):
            raise InputError(f"{flag} and --config {key} disagree")
    if state_dir_bytes is not None and not config.get("STATE_DIR"):
        raise InputError("--state-dir-bytes needs --state-dir")
    return config


def kept_scope(config: dict[str, str]) -> str | None:
    """A state folder is one user's, so all runs that name it share their prefixes."""
    return _KEPT_SCOPE if config.get("STATE_DIR") else None


def start_llm(model: LanguageModel, draft: str | None, device: str, config: dict[str, str]) -> LLM:
    # As in LLM, a draft's steps may not wait for the disk.
    small = None if draft is None else LanguageModel(draft, device, config | {"STATE_DIR": ""})
    with working("Loading the model"):
        return LLM(model, draft=small)
