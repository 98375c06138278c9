"""Leaving the cache as a conversation's next turn will look for it.

A reply comes back as text, which may tokenize into other tokens than were sampled, and the template may trim it.
Remembering the sampled ones would make a reply depend on earlier calls, so the cache is corrected instead.
"""

from typing import NamedTuple

from ovkv.cli.serve.job import Chat
from ovkv.errors import InputError
from ovkv.text.conversation import common_prefix_length
from ovkv.text.tokenizer import Tokenizer


class Correction(NamedTuple):
    surplus_tokens: int  # to trim
    token_ids: list[int]  # to feed after that


def plan_correction(
    tokenizer: Tokenizer, chat: Chat, reply: str, held_ids: list[int], prompt_tokens: int, page_tokens: int
) -> Correction | None:
    """For a request that holds `held_ids`: a prompt, then the tokens sampled for `reply`. None if it gains no page."""
    messages = [*chat.messages, {"role": "assistant", "content": reply}, {"role": "user", "content": "?"}]
    try:
        wanted_ids = tokenizer.encode_chat(messages, add_generation_prompt=False)
    except InputError:  # Then there can be no next turn.
        return None
    agreed = common_prefix_length(held_ids, wanted_ids)
    # Whole pages only, and no more than the reply gives back, so the call stays within what it was promised.
    own_pages = -(-len(held_ids) // page_tokens) - prompt_tokens // page_tokens
    first_page = agreed // page_tokens
    end_page = min(first_page + own_pages, len(wanted_ids) // page_tokens)
    if first_page >= min(end_page, len(held_ids) // page_tokens):
        return None
    start, end = first_page * page_tokens, end_page * page_tokens
    return Correction(len(held_ids) - start, wanted_ids[start:end])
