"""Stand-ins for DeepSeek V2 and V3 and MiniCPM3, which optimum-intel exports only from code on the hub.

The exporter replaces their attention and their dispatch to experts with its own, so those parts are the real ones.
These classes hold the weights under the names that it expects, and supply the rest. Needs transformers 4.53.
"""

import torch
import transformers
from torch import nn
from transformers.modeling_attn_mask_utils import _prepare_4d_causal_attention_mask
from transformers.modeling_outputs import CausalLMOutputWithPast
from transformers.models.llama.modeling_llama import LlamaMLP, LlamaRMSNorm


def linear(inputs, outputs):
    return nn.Linear(inputs, outputs, bias=False)


def mlp(config, size):
    return LlamaMLP(transformers.LlamaConfig(hidden_size=config.hidden_size, intermediate_size=size))


class Angles(nn.Module):
    """Cosines and sines of every position so far: cut from a stored table, or else computed in each step."""

    def __init__(self, config):
        super().__init__()
        self.frequencies = 10000 ** -torch.arange(0, 1, 2 / config.qk_rope_head_dim)
        self.stored = self.tables(config.max_position_embeddings) if config.stored_angles else None

    def tables(self, length):
        angles = torch.outer(torch.arange(length, dtype=torch.float32), self.frequencies)
        angles = torch.cat([angles, angles], dim=-1)
        return angles.cos() * 1.1, angles.sin() * 1.1

    def forward(self, _, seq_len):
        return [table[:seq_len] for table in self.stored or self.tables(seq_len)]


class Attention(nn.Module):
    def __init__(self, config, index):
        super().__init__()
        for name in (
            "hidden_size",
            "q_lora_rank",
            "kv_lora_rank",
            "qk_nope_head_dim",
            "qk_rope_head_dim",
            "v_head_dim",
        ):
            setattr(self, name, getattr(config, name))
        self.layer_idx, self.num_heads, self.is_causal = index, config.num_attention_heads, True
        self.q_head_dim = self.qk_nope_head_dim + self.qk_rope_head_dim
        if self.q_lora_rank:
            self.q_a_proj = linear(self.hidden_size, self.q_lora_rank)
            self.q_a_layernorm = LlamaRMSNorm(self.q_lora_rank)
            self.q_b_proj = linear(self.q_lora_rank, self.num_heads * self.q_head_dim)
        else:
            self.q_proj = linear(self.hidden_size, self.num_heads * self.q_head_dim)
        self.kv_a_proj_with_mqa = linear(self.hidden_size, self.kv_lora_rank + self.qk_rope_head_dim)
        self.kv_a_layernorm = LlamaRMSNorm(self.kv_lora_rank)
        self.kv_b_proj = linear(self.kv_lora_rank, self.num_heads * (self.qk_nope_head_dim + self.v_head_dim))
        self.o_proj = linear(self.num_heads * self.v_head_dim, self.hidden_size)
        self.rotary_emb = Angles(config)


class Experts(nn.Module):
    """V2 takes the best of a softmax. V3 takes the best sigmoids, after a bias, from the best groups."""

    def __init__(self, config):
        super().__init__()
        self.config, self.ep_rank, self.experts_per_rank = config, 0, config.n_routed_experts
        self.experts = nn.ModuleList(mlp(config, config.moe_intermediate_size) for _ in range(self.experts_per_rank))
        self.shared = mlp(config, config.moe_intermediate_size)
        self.router = linear(config.hidden_size, self.experts_per_rank)
        self.bias = nn.Parameter(torch.zeros(self.experts_per_rank))

    def route(self, rows):
        count = self.config.num_experts_per_tok
        if self.config.model_type != "deepseek_v3":
            return self.router(rows).softmax(-1).topk(count, sorted=False)
        scores = self.router(rows).sigmoid()
        groups = (scores + self.bias[None]).view(rows.shape[0], self.config.n_group, -1)
        merits = groups.topk(2)[0].sum(-1)
        allowed = torch.zeros_like(merits).scatter_(1, merits.topk(self.config.topk_group, sorted=False)[1], 1)
        allowed = allowed[..., None].expand(rows.shape[0], *groups.shape[1:]).reshape(rows.shape[0], -1)
        chosen = (scores + self.bias[None]).masked_fill(~allowed.bool(), 0.0).topk(count, sorted=False)[1]
        weights = scores.gather(1, chosen)
        return weights / (weights.sum(-1, keepdim=True) + 1e-20) * 2.5, chosen

    def moe_infer(self, rows, chosen, weights):
        raise NotImplementedError("The exporter supplies this.")

    def forward(self, hidden):
        rows = hidden.view(-1, hidden.shape[-1])
        weights, chosen = self.route(rows)
        return self.moe_infer(rows, chosen, weights).view(*hidden.shape) + self.shared(hidden)


class Layer(nn.Module):
    def __init__(self, config, index):
        super().__init__()
        self.self_attn = Attention(config, index)
        self.mlp = Experts(config) if index and config.n_routed_experts else mlp(config, config.intermediate_size)
        self.norms = nn.ModuleList(LlamaRMSNorm(config.hidden_size) for _ in range(2))

    def forward(self, hidden, *context):
        hidden = hidden + self.self_attn(self.norms[0](hidden), *context)[0]
        return hidden + self.mlp(self.norms[1](hidden))


class LatentModel(transformers.PreTrainedModel, transformers.GenerationMixin):
    def __init__(self, model_type, **settings):
        config = type("Config", (transformers.PretrainedConfig,), {"model_type": model_type})(**settings)
        super().__init__(config)
        self.model = nn.Module()
        self.model.layers = nn.ModuleList(Layer(config, index) for index in range(config.num_hidden_layers))
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.norm, self.head = LlamaRMSNorm(config.hidden_size), linear(config.hidden_size, config.vocab_size)

    def forward(self, input_ids, attention_mask=None, position_ids=None, past_key_values=None, use_cache=None):
        cache = past_key_values
        if not isinstance(cache, transformers.Cache):
            cache = transformers.DynamicCache.from_legacy_cache(cache)
        hidden = self.embedding(input_ids)
        mask = _prepare_4d_causal_attention_mask(attention_mask, input_ids.shape, hidden, cache.get_seq_length())
        for layer in self.model.layers:
            hidden = layer(hidden, mask, position_ids, cache)
        return CausalLMOutputWithPast(logits=self.head(self.norm(hidden)), past_key_values=cache.to_legacy_cache())
