"""Tokens a second beside OpenVINO CPU and GenAI: medians of interleaved turns, default config."""

from collections.abc import Callable
from functools import partial

from common import chosen_cases, interleaved, print_table
from contenders import OPENVINO_CONFIGS, GenAi, Timer, compile_openvino, compile_ovkv, decoding, prefilling

ROUNDS = 7
SHORT_CONTEXT = 32


def one_decoder(model: str, context: int) -> dict[str, Timer]:
    steps = 16
    return {
        "ovkv": decoding(compile_ovkv(model), context, steps),
        **{
            name: decoding(compile_openvino(model, config), context, steps) for name, config in OPENVINO_CONFIGS.items()
        },
        "GenAI": GenAi(model).decoding(context, steps),
    }


def sixteen_decoders(model: str, steps: int) -> dict[str, Timer]:
    return {
        "ovkv": decoding(compile_ovkv(model), SHORT_CONTEXT, steps, threads=16),
        "GenAI": GenAi(model).decoding(SHORT_CONTEXT, steps, sequences=16),
    }


def all_logits(model: str) -> dict[str, Timer]:
    peers = {name: compile_openvino(model, config) for name, config in list(OPENVINO_CONFIGS.items())[:2]}
    return {
        name: prefilling(compiled.create_infer_request(), 512)
        for name, compiled in {"ovkv": compile_ovkv(model), **peers}.items()
    }


def last_logits(model: str) -> dict[str, Timer]:
    request = compile_ovkv(model).create_infer_request(logits="last")
    return {"ovkv": prefilling(request, 512), "GenAI": GenAi(model).prefilling(512)}


CASES: dict[str, Callable[[], dict[str, Timer]]] = {
    "decode": partial(one_decoder, "135m-int8", SHORT_CONTEXT),
    "decode-2000": partial(one_decoder, "135m-int8", 2000),
    "decode-int4": partial(one_decoder, "135m-int4", SHORT_CONTEXT),
    "threads-16": partial(sixteen_decoders, "135m-int8", 32),
    "threads-16-short": partial(sixteen_decoders, "135m-int8", 16),
    "prefill-all": partial(all_logits, "135m-int8"),
    "prefill-last": partial(last_logits, "135m-int8"),
    "360m-decode": partial(one_decoder, "360m-int8", SHORT_CONTEXT),
    "360m-threads-16": partial(sixteen_decoders, "360m-int8", 32),
    "360m-prefill-last": partial(last_logits, "360m-int8"),
}


def row(case: str) -> list[str]:
    rates = interleaved(CASES[case](), ROUNDS)
    ours, peer = rates.pop("ovkv"), max(rates, key=rates.__getitem__)
    return [case, f"{ours:.0f}", peer, f"{rates[peer]:.0f}", f"{ours / rates[peer]:.2f}"]


if __name__ == "__main__":
    cases = chosen_cases(__doc__, list(CASES))
    print_table(["Work", "ovkv, tokens/s", "Fastest peer", "Peer, tokens/s", "Ratio"], map(row, cases))
