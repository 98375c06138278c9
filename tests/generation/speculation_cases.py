"""Random cases in which speculation must change nothing. The benchmark runs them too."""

import random

import numpy as np

from ovkv.generation.speculation import lookup
from ovkv.generation.speculation.draft_model import DraftModel
from ovkv.generation.speculation.drafter import Drafter
from tests.support.folders import CONFIG, random_weights, write_ir

SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": 6}, "sizes": {"type": "array", "items": {"enum": [1, 22]}}},
    "required": ["name", "sizes"],
    "additionalProperties": False,
}


def write_near_model(folder):
    """write_ir()'s model with a little noise, and padded otherwise."""
    noise, weights = np.random.default_rng(1), random_weights(CONFIG)
    weights = {name: np.float32(each * noise.normal(1, 0.1, each.shape))[:260] for name, each in weights.items()}
    return write_ir(folder, weights=weights, vocab_size=260)


def draft_boldly(patch, seed):
    """Any number of the guesses go in, whatever they cost, so that no case depends on a clock."""
    choices = random.Random(seed)

    def any_count(chances, prices):
        count = min(len(list(chances)), len(prices) - 1)
        return count * choices.uniform(0.95, 1.5), choices.choice([count, choices.randint(0, count)])

    patch(Drafter, "_best", staticmethod(any_count))
    patch(DraftModel, "round_seconds", lambda *_: 0.0)
    patch(lookup, "_LEAST_CHANCE", 0.001)


def random_options(choices, vocabulary):
    favourites = choices.sample(range(3, vocabulary), choices.randint(2, 4))  # A random model repeats itself only so.
    possible = {
        "temperature": choices.choice([0.05, 0.7, 1.2]),
        "top_k": choices.randint(1, 20),
        "top_p": choices.uniform(0.2, 1),
        "min_p": choices.uniform(0, 0.5),
        "repetition_penalty": choices.uniform(0.5, 1.3),
        "presence_penalty": choices.uniform(-2, 1),
        "frequency_penalty": choices.uniform(-0.5, 0.5),
        "logit_bias": dict.fromkeys(favourites, choices.uniform(2, 20)),
        "stop": [choices.choice("abcxyz") + choices.choice(["", "a"]) for _ in range(3)],
        "ignore_eos": True,
        "logprobs": choices.randint(0, 3),
    }
    options = {name: value for name, value in possible.items() if choices.random() < 0.45}
    constraint = choices.choice([{}, {}, {}, {"json_schema": SCHEMA}, {"regex": r"(yes|no), because( [a-c]{1,3})+\."}])
    return options | constraint | {"seed": choices.getrandbits(64), "max_new_tokens": choices.randint(1, 40)}


def outcome(reply):
    return reply.token_ids, reply.text, reply.finish_reason, reply.logprobs


def run_case(llm, seed, vocabulary, constrained=True):
    """What a case gives without speculation and with it, and the replies with it."""
    choices = random.Random(seed)
    options = random_options(choices, vocabulary)
    options = options if constrained else options | {"json_schema": None, "regex": None}
    if choices.random() < 0.5:
        prompts = [
            choices.choices(range(3, vocabulary), k=choices.randint(1, 12)) * choices.randint(1, 4) for _ in "abc"
        ]
        prompts, scope = prompts[: choices.randint(1, 3)], choices.choice([None, "shared"])
        drafted, plain = (
            llm.generate_many(prompts, speculate=on, cache_scope=scope, **options) for on in (True, False)
        )
        return list(map(outcome, plain)), list(map(outcome, drafted)), drafted
    window = choices.choice([None, (choices.randint(1, 40), choices.randint(0, 20))])
    questions = [choices.choice(["ab ", "one two ", "x"]) * choices.randint(1, 5) for _ in range(choices.randint(1, 2))]
    results = []
    for speculate in False, True:
        with llm.chat() as chat:
            if window:
                chat.request.set_window(*window)
            replies = [chat.send(question, speculate=speculate, **options) for question in questions]
            results.append([*map(outcome, replies), [state.digest() for state in chat.request.query_state()]])
    return *results, replies
