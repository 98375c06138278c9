"""Exports a hybrid of a released model's shape with random int8 weights: random_hybrids.py NAME FOLDER.

It runs in the exporter's environment.
"""

import sys
import tempfile

LFM2_ATTENTION = (2, 5, 8, 10, 12, 14)
SHAPES = {
    "lfm2-350m-random": {
        "model_type": "lfm2",
        **{"vocab_size": 65536, "hidden_size": 1024, "intermediate_size": 6656, "num_hidden_layers": 16},
        **{"num_attention_heads": 16, "num_key_value_heads": 8},
        "layer_types": ["full_attention" if layer in LFM2_ATTENTION else "conv" for layer in range(16)],
    },
    "qwen3.5-0.8b-random": {
        "model_type": "qwen3_5_text",
        **{"vocab_size": 248320, "hidden_size": 1024, "intermediate_size": 3584, "num_hidden_layers": 24},
        **{"num_attention_heads": 8, "num_key_value_heads": 2, "head_dim": 256},
        **{"linear_num_key_heads": 16, "linear_num_value_heads": 16},
        **{"linear_key_head_dim": 128, "linear_value_head_dim": 128},
        "layer_types": (["linear_attention"] * 3 + ["full_attention"]) * 6,
    },
}

if __name__ == "__main__":
    import nncf
    import openvino
    import torch
    import transformers
    from optimum.exporters.openvino import export_from_model
    from optimum.intel import OVConfig

    name, folder = sys.argv[1:]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(**SHAPES[name], tie_word_embeddings=True)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    with tempfile.TemporaryDirectory() as scratch:
        export_from_model(model, scratch, task="text-generation-with-past", ov_config=OVConfig(dtype="fp16"))
        compressed = nncf.compress_weights(openvino.Core().read_model(f"{scratch}/openvino_model.xml"))
        openvino.save_model(compressed, f"{folder}/openvino_model.xml")
