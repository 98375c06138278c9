"""Exports small random-weight models of many families with optimum-intel, into tests/families/exports.

Needs the `export` extra. Each transformers version spells masks and RoPE differently, so run it under each.
Some families export under one version only; docs/models.md gives the version of each export.
Usage: python -m scripts.families_export [NAME ...]
"""

import copy
import sys
import tempfile
import zipfile
from pathlib import Path

import torch
import transformers
from optimum.exporters.openvino import export_from_model
from optimum.intel import OVConfig

EXPORTS = Path(__file__).parents[1] / "tests" / "families" / "exports"

# No size is a multiple of 64. Each config class maps these names to its own.
DECODER = {
    "vocab_size": 99,
    "hidden_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 256,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
MLP = {"intermediate_size": 40}
GROUPED = MLP | {"num_key_value_heads": 2, "head_dim": 12}
EXPERTS = GROUPED | {"intermediate_size": 20, "num_experts_per_tok": 2}
MIXED_WINDOWS = {"sliding_window": 8, "layer_types": ["sliding_attention", "full_attention"]}
HYBRID = {"layer_types": ["linear_attention", "full_attention"], "linear_conv_kernel_dim": 4} | {
    **{"linear_num_key_heads": 2, "linear_num_value_heads": 4, "linear_key_head_dim": 6, "linear_value_head_dim": 10}
}
SHARED_EXPERTS = EXPERTS | {"num_experts": 4, "moe_intermediate_size": 20, "shared_expert_intermediate_size": 20}
MAMBA = {"mamba_n_heads": 4, "mamba_d_state": 6, "mamba_chunk_size": 8, "mamba_expand": 1}
GEMMA3N = {
    **{"laurel_rank": 6, "altup_num_inputs": 2},
    **{"activation_sparsity_pattern": [0.5, 0.0, 0.0, 0.0], "sliding_window": 8},
}
LONG_ROPE = {"type": "longrope", "short_factor": [1.0] * 6, "long_factor": [3.0] * 6}
ROUTED = EXPERTS | {"num_experts": 4, "moe_intermediate_size": 20}
YARN = {"rope_type": "yarn", "rope_theta": 1e4, "factor": 8.0, "original_max_position_embeddings": 32}
# The exporter traces Gemma 4 after 16 tokens, and needs them to fill the window.
GEMMA4 = GROUPED | MIXED_WINDOWS | {"sliding_window": 16, "global_head_dim": 16, "final_logit_softcapping": 30.0}
PER_LAYER_INPUTS = {"vocab_size_per_layer_input": 99, "hidden_size_per_layer_input": 6}
SHARED_CACHES = {"num_hidden_layers": 4, "num_kv_shared_layers": 2, "layer_types": MIXED_WINDOWS["layer_types"] * 2}
NEMOTRON = {
    **{"layers_block_type": ["mamba", "attention", "moe", "mlp"], "num_hidden_layers": 4, "chunk_size": 8},
    **{"mamba_num_heads": 4, "mamba_head_dim": 12, "ssm_state_size": 6, "n_groups": 2, "expand": 1},
    **{"time_step_min": 1.0, "time_step_max": 2.0},  # so that the lower limit has an effect
    **{"n_routed_experts": 8, "n_group": 2, "moe_intermediate_size": 20, "moe_shared_expert_intermediate_size": 20},
}
DBRX = {
    "attn_config": {"kv_n_heads": 2, "clip_qkv": 2.0, "rope_theta": 1e4},
    "ffn_config": {"ffn_hidden_size": 20, "moe_num_experts": 4, "moe_top_k": 2},
}

# name: (transformers' model type, config arguments)
DECODERS = {
    "llama": ("llama", GROUPED),
    "qwen2": ("qwen2", GROUPED),
    "qwen3": ("qwen3", GROUPED),
    "phi3": ("phi3", MLP | {"num_key_value_heads": 2}),
    "mistral": ("mistral", GROUPED | {"sliding_window": 8}),
    "gemma3": ("gemma3_text", GROUPED | MIXED_WINDOWS | {"query_pre_attn_scalar": 12}),
    "gpt2": ("gpt2", {"n_inner": 40}),
    "gpt_neox": ("gpt_neox", MLP | {"rotary_pct": 0.5}),
    "bloom": ("bloom", {}),
    "mixtral": ("mixtral", EXPERTS | {"num_local_experts": 4}),
    "lfm2": (
        "lfm2",
        MLP | {"num_key_value_heads": 2, "layer_types": ["conv", "full_attention"], "block_multiple_of": 8},
    ),
    "mistral-4096": ("mistral", GROUPED | {"sliding_window": 4096, "max_position_embeddings": 8192}),
    "gemma": ("gemma", GROUPED),
    "gemma2": ("gemma2", GROUPED | MIXED_WINDOWS | {"query_pre_attn_scalar": 12}),
    "gptj": ("gptj", {"n_inner": 40, "rotary_dim": 8}),
    "opt": ("opt", {"ffn_dim": 40, "word_embed_proj_dim": 48}),
    "falcon": ("falcon", {"ffn_hidden_size": 40}),
    "phi": ("phi", MLP),
    "stablelm": ("stablelm", MLP | {"num_key_value_heads": 2, "partial_rotary_factor": 0.5}),
    "starcoder2": ("starcoder2", GROUPED | {"sliding_window": 8}),
    "olmo2": ("olmo2", GROUPED),
    "granite": ("granite", GROUPED | {"residual_multiplier": 0.5, "logits_scaling": 2.0, "attention_multiplier": 0.3}),
    "cohere": ("cohere", GROUPED),
    "mpt": ("mpt", {"expansion_ratio": 1, "max_seq_len": 256}),
    "gpt_bigcode": ("gpt_bigcode", {"n_inner": 40}),
    "gpt_neo": ("gpt_neo", MLP | {"num_layers": 2, "attention_types": [[["global", "local"], 1]], "window_size": 8}),
    "codegen": ("codegen", {"n_inner": 40, "rotary_dim": 8}),
    "glm": ("glm", GROUPED),
    "xglm": ("xglm", {"ffn_dim": 40}),
    "qwen3_moe": ("qwen3_moe", EXPERTS | {"num_experts": 4, "moe_intermediate_size": 20}),
    "phi3-longrope": ("phi3", MLP | {"original_max_position_embeddings": 64, "rope_scaling": LONG_ROPE}),
    "falcon-40b": ("falcon", {"ffn_hidden_size": 40, "new_decoder_architecture": True, "num_kv_heads": 2}),
    "falcon-alibi": ("falcon", {"ffn_hidden_size": 40, "alibi": True, "multi_query": False, "parallel_attn": False}),
    "gpt_neox_japanese": ("gpt_neox_japanese", {"intermediate_multiple_size": 1}),
    "pegasus": ("pegasus", {"decoder_layers": 2, "decoder_attention_heads": 4, "decoder_ffn_dim": 40}),
    "gpt_oss": ("gpt_oss", EXPERTS | MIXED_WINDOWS | {"num_local_experts": 4}),
    "phimoe": ("phimoe", EXPERTS | {"num_local_experts": 4}),
    "granitemoe": ("granitemoe", EXPERTS | {"num_local_experts": 4}),
    "llama4": (
        "llama4_text",
        EXPERTS | {"num_local_experts": 4, "intermediate_size_mlp": 40, "no_rope_layers": [1, 0]},
    ),
    "gemma3n": ("gemma3n_text", GROUPED | PER_LAYER_INPUTS | SHARED_CACHES | GEMMA3N),
    "mamba": ("mamba", {"state_size": 6, "expand": 1}),
    "falcon_mamba": ("falcon_mamba", {"state_size": 6, "expand": 1}),
    "zamba2": (
        "zamba2",
        MLP | {"layers_block_type": ["mamba", "hybrid"], "n_mamba_heads": 4, "mamba_d_state": 6, "chunk_size": 8},
    ),
    "granitemoehybrid": (
        "granitemoehybrid",
        EXPERTS
        | MAMBA
        | {"num_local_experts": 4, "shared_intermediate_size": 20, "layer_types": ["mamba", "attention"]},
    ),
    "qwen3_next": ("qwen3_next", SHARED_EXPERTS | HYBRID),
    "qwen3_5": ("qwen3_5_text", GROUPED | HYBRID | {"head_dim": 16}),
    "qwen3_5_moe": ("qwen3_5_moe_text", SHARED_EXPERTS | HYBRID | {"head_dim": 16}),
    "qwen2_moe": ("qwen2_moe", SHARED_EXPERTS),
    "afmoe": ("afmoe", ROUTED | MIXED_WINDOWS | {"num_shared_experts": 1, "mup_enabled": True}),
    "lfm2_moe": ("lfm2_moe", ROUTED | {"layer_types": ["conv", "full_attention"], "num_dense_layers": 1}),
    "nemotron_h": ("nemotron_h", EXPERTS | NEMOTRON),
    "dbrx": ("dbrx", DBRX),
    "gemma4": ("gemma4_text", GEMMA4 | PER_LAYER_INPUTS | SHARED_CACHES),
    "gemma4_unified": ("gemma4_unified_text", GEMMA4),
    "gemma2-eager": ("gemma2", GROUPED | MIXED_WINDOWS | {"query_pre_attn_scalar": 12, "attn_logit_softcapping": 2.0}),
    "smollm3": ("smollm3", GROUPED | {"no_rope_layers": [1, 0]}),
    "ministral3": ("ministral3", GROUPED | {"rope_parameters": YARN | {"llama_4_scaling_beta": 0.1}}),
    "arcee": ("arcee", GROUPED),
    "cohere2": ("cohere2", GROUPED | MIXED_WINDOWS),
    "olmo": ("olmo", GROUPED | {"clip_qkv": 2.0}),
    "persimmon": ("persimmon", MLP),
    "biogpt": ("biogpt", MLP),
    "glm4": ("glm4", GROUPED | {"head_dim": 16}),
    "hunyuan": ("hunyuan_v1_dense", GROUPED),
    "exaone4": ("exaone4", GROUPED | MIXED_WINDOWS),
    "bitnet": ("bitnet", GROUPED),
    **{
        name: (name, {"decoder_layers": 2, "decoder_attention_heads": 4, "decoder_ffn_dim": 40})
        for name in ("bart", "mbart", "blenderbot", "blenderbot-small", "marian", "bigbird_pegasus")
    },
}
# Later exporters write these another way, and both ways are kept.
DECODERS |= {f"{name}-2.4": DECODERS[name] for name in ("granitemoe", "granitemoehybrid")}
LATENT = MLP | {
    **{"num_key_value_heads": 4, "qk_nope_head_dim": 8, "qk_rope_head_dim": 8, "v_head_dim": 12, "kv_lora_rank": 20},
    **{"q_lora_rank": 20, "stored_angles": False, "n_routed_experts": 8, "num_experts_per_tok": 2},
    **{"moe_intermediate_size": 20, "n_group": 4, "topk_group": 2},
}
# These are built by families_latent.py.
STAND_INS = {
    "deepseek_v3": LATENT,
    "deepseek_v2": LATENT | {"q_lora_rank": None},
    "minicpm3": LATENT | {"n_routed_experts": 0, "stored_angles": True},
}
TOKENS = {"vocab_size": 99, "pad_token_id": 0, "eos_token_id": 2, "decoder_start_token_id": 1}
T5 = {"d_model": 48, "d_kv": 12, "d_ff": 40, "num_layers": 2, "num_heads": 4, "feed_forward_proj": "gated-gelu"}
WHISPER = {
    **{f"{side}_layers": 2 for side in ("encoder", "decoder")},
    **{f"{side}_attention_heads": 4 for side in ("encoder", "decoder")},
    **{f"{side}_ffn_dim": 40 for side in ("encoder", "decoder")},
    **{"d_model": 48, "num_mel_bins": 10, "max_source_positions": 1500, "max_target_positions": 64, "bos_token_id": 1},
}
VISION = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 28, "patch_size": 7}
QWEN_VISION = MLP | {"depth": 1, "hidden_size": 24, "out_hidden_size": 48, "num_heads": 2, "patch_size": 7}
TOWER = MLP | {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2}
GEMMA4_VISION = TOWER | {"num_key_value_heads": 2, "head_dim": 12, "patch_size": 4, "position_embedding_size": 64}
GEMMA4_MOE = GEMMA4 | {
    **{"enable_moe_block": True, "num_experts": 4, "top_k_experts": 2, "moe_intermediate_size": 20},
    **{"hidden_size_per_layer_input": 0, "attention_k_eq_v": True, "num_global_key_value_heads": 1},
}
SECTIONS = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 2, 2], "mrope_interleaved": True}
# Of these, only the language model is kept.
VISION_LANGUAGE = {
    "gemma3-vision": {
        "model_type": "gemma3",
        "text_config": DECODER | DECODERS["gemma3"][1],
        "vision_config": VISION | MLP,
        "mm_tokens_per_image": 4,
    },
    "qwen2_vl": {
        "model_type": "qwen2_vl",
        "text_config": DECODER | GROUPED | {"rope_scaling": {"type": "mrope", "mrope_section": [2, 2, 2]}},
        "vision_config": {"depth": 1, "embed_dim": 24, "hidden_size": 48, "num_heads": 2, "patch_size": 7},
    },
    "qwen3_vl": {
        "model_type": "qwen3_vl",
        "text_config": DECODER | GROUPED | {"rope_parameters": SECTIONS},
        "vision_config": QWEN_VISION | {"deepstack_visual_indexes": [0]},
    },
    "qwen3_5-vision": {
        "model_type": "qwen3_5",
        "text_config": DECODER
        | DECODERS["qwen3_5"][1]
        | {"rope_parameters": SECTIONS | {"partial_rotary_factor": 0.75}},
        "vision_config": QWEN_VISION,
    },
    "gemma4-vision": {
        "model_type": "gemma4",
        "text_config": DECODER | DECODERS["gemma4"][1] | {"use_bidirectional_attention": "vision"},
        "vision_config": GEMMA4_VISION,
    },
    "gemma4_moe-vision": {"model_type": "gemma4", "text_config": DECODER | GEMMA4_MOE, "vision_config": GEMMA4_VISION},
    "muse_glimmer": {
        "model_type": "muse_glimmer",
        "text_config": DECODER | GROUPED | MIXED_WINDOWS,
        "vision_config": TOWER,
        **{"out_hidden_size": 96, "projector_hidden_size": 24},
    },
}
# These are kept whole, in tests/generation/exports, for the tokenizer of tests/support/vision.py.
READER = {"text_config": DECODER | GROUPED | {"model_type": "llama", "vocab_size": 264, "eos_token_id": 257}}
IMAGE_READERS = {
    "smolvlm": READER | {"model_type": "smolvlm", "vision_config": VISION | MLP, "image_token_id": 258},
    "llava": READER
    | {"model_type": "llava", "vision_config": VISION | MLP | {"num_hidden_layers": 2}, "image_token_index": 258},
}


def create(name):
    """The model and optimum's name of its task."""
    configure = transformers.AutoConfig.for_model
    if name == "t5":
        model = transformers.AutoModelForSeq2SeqLM.from_config(configure("t5", **TOKENS, **T5))
        return model, "text2text-generation-with-past"
    if name == "whisper":
        model = transformers.AutoModelForSpeechSeq2Seq.from_config(configure("whisper", **TOKENS, **WHISPER))
        return model, "automatic-speech-recognition-with-past"
    if settings := (VISION_LANGUAGE | IMAGE_READERS).get(name):
        model = transformers.AutoModelForImageTextToText.from_config(configure(**copy.deepcopy(settings)))
        return model, "image-text-to-text"
    if name in STAND_INS:
        from scripts.families_latent import LatentModel

        return LatentModel(name, **DECODER | STAND_INS[name]), "text-generation-with-past"
    model_type, arguments = DECODERS[name]
    options = {"attn_implementation": "eager"} if name.endswith("-eager") else {}  # which alone applies a soft cap
    model = transformers.AutoModelForCausalLM.from_config(configure(model_type, **DECODER | arguments), **options)
    return model, "text-generation-with-past"


def randomize(model):
    """The usual initialization gives near-uniform attention, which hides a wrong key or position; this does not."""
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        if parameter.ndim == 1:
            torch.nn.init.normal_(parameter, mean=0.0 if name.endswith("bias") else 1.0, std=0.2)
        else:
            torch.nn.init.normal_(parameter, std=0.17)
        # Few distinct values compress well.
        parameter.data = (parameter.data * 16).round() / 16


def export(name):
    model, task = create(name)
    randomize(model.eval())
    folder = EXPORTS / f"transformers-{transformers.__version__.split('.')[0]}"
    if name in IMAGE_READERS:
        folder = EXPORTS.parents[1] / "generation" / "exports"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        export_from_model(model, scratch, task=task, ov_config=OVConfig(dtype="fp16"))
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            pattern = "openvino_language_*" if name in VISION_LANGUAGE else "openvino_*"
            for file in sorted(Path(scratch).glob("*" if name in IMAGE_READERS else pattern)):
                stored = file.name.replace("_language", "") if name in VISION_LANGUAGE else file.name
                archive.writestr(zipfile.ZipInfo(stored), file.read_bytes(), zipfile.ZIP_LZMA)


if __name__ == "__main__":
    for name in sys.argv[1:] or [*DECODERS, *STAND_INS, *VISION_LANGUAGE, *IMAGE_READERS, "t5", "whisper"]:
        try:
            export(name)
        except Exception as error:  # optimum-intel exports some families under one transformers version only
            print(f"{name} was not exported: {error!r}", file=sys.stderr)
