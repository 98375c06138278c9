"""What a Llama-family `config.json` says about the model's shape."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ovkv.errors import InputError, UnsupportedModelError
from ovkv.text.files import read_json

MODEL_TYPES = ("llama", "mistral", "qwen2", "qwen3")


@dataclass(frozen=True)
class Architecture:
    num_layers: int
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_heads: int
    num_kv_heads: int
    head_size: int
    norm_epsilon: float
    tied_embeddings: bool
    window: int | None
    rope_frequencies: np.ndarray  # [head_size / 2], radians per position


def read_architecture(folder: Path) -> Architecture:
    """Raises UnsupportedModelError for anything that the converter would get wrong."""
    path = folder / "config.json"
    config = read_json(path)
    try:
        _check_supported(config)
        return _parse(config)
    except KeyError as error:
        raise InputError(f"{path} has no {error}") from error
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} is not a valid model configuration: {error}") from error


def _unsupported(what: str) -> UnsupportedModelError:
    return UnsupportedModelError(
        f"ovkv cannot convert {what}. Export the model with optimum-intel, and give ovkv the folder:\n"
        '  pip install ".[export]"    (in the ovkv checkout)\n'
        "  optimum-cli export openvino --model MODEL --weight-format int8 FOLDER"
    )


def _check_supported(config: dict[str, Any]) -> None:
    if config.get("model_type") not in MODEL_TYPES:
        raise _unsupported(f"model type {config.get('model_type')!r}, only {', '.join(MODEL_TYPES)}")
    if not all(name.endswith("ForCausalLM") for name in config.get("architectures") or ()):
        raise _unsupported(f"{config['architectures']}, only models that generate text")
    if config.get("quantization_config"):
        raise _unsupported("a checkpoint that is already quantized")
    if config.get("hidden_act", "silu") != "silu":
        raise _unsupported(f"the activation {config['hidden_act']!r}")
    if config.get("use_sliding_window"):
        raise _unsupported("a model in which only some layers have a sliding window")


def _parse(config: dict[str, Any]) -> Architecture:
    def size(key: str, default: int | None = None) -> int:
        value = config[key] if default is None else config.get(key) or default
        if type(value) is not int or value < 1:
            raise ValueError(f"{key} must be a positive integer, not {value!r}")
        return value

    num_heads = size("num_attention_heads")
    num_kv_heads = size("num_key_value_heads", num_heads)
    head_size = size("head_dim", size("hidden_size") // num_heads)
    if num_heads % num_kv_heads:
        raise ValueError(f"{num_heads} attention heads cannot share {num_kv_heads} key-value heads")
    if head_size % 2:
        raise ValueError(f"rotary positions need an even head size, not {head_size}")
    if not isinstance(tied := config.get("tie_word_embeddings"), int | None):  # The text "false" would count as true.
        raise ValueError(f"tie_word_embeddings must be true or false, not {tied!r}")
    # Mistral has a window unless its configuration says null; Qwen names one and does not use it.
    has_window = config["model_type"] == "mistral" and config.get("sliding_window", True) is not None
    return Architecture(
        num_layers=size("num_hidden_layers"),
        vocab_size=size("vocab_size"),
        hidden_size=size("hidden_size"),
        intermediate_size=size("intermediate_size"),
        num_heads=num_heads,
        num_kv_heads=num_kv_heads,
        head_size=head_size,
        norm_epsilon=_positive(config, "rms_norm_eps", 1e-6),
        tied_embeddings=bool(tied),
        window=size("sliding_window", 4096) if has_window else None,
        rope_frequencies=_rope_frequencies(config, head_size),
    )


def _positive(settings: dict[str, Any], key: str, default: float | None = None) -> float:
    value = settings[key] if default is None else settings.get(key, default)
    if not isinstance(value, int | float) or not 0 < value < np.inf:
        raise ValueError(f"{key} must be a positive number, not {value!r}")
    return value


def _rope_frequencies(config: dict[str, Any], head_size: int) -> np.ndarray:
    # transformers 4 writes rope_theta and rope_scaling; 5 writes both into rope_parameters.
    rope = config | (config.get("rope_parameters") or {}) | (config.get("rope_scaling") or {})
    if (rope.get("partial_rotary_factor") or 1) != 1:
        raise _unsupported("rotary positions on a part of each head")
    frequencies = _positive(rope, "rope_theta", 10_000) ** (-np.arange(0, head_size, 2) / head_size)
    match rope.get("rope_type", rope.get("type", "default")):
        case "default":
            pass
        case "linear":
            frequencies /= _positive(rope, "factor")
        case "llama3":
            # Waves that turn often within the trained length are kept, slow ones are stretched, with a ramp between.
            turns = frequencies * _positive(rope, "original_max_position_embeddings") / (2 * np.pi)
            kept = np.interp(turns, [_positive(rope, "low_freq_factor"), _positive(rope, "high_freq_factor")], [0, 1])
            frequencies *= kept + (1 - kept) / _positive(rope, "factor")
        case other:
            raise _unsupported(f"RoPE scaling of type {other!r}")
    return frequencies.astype(np.float32)
