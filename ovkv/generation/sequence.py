"""One reply in the making: its tokens, and the request whose state holds a start of them."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

import numpy as np

from ovkv.generation.guidance.guide import Guide, Rules
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.options import Options
from ovkv.generation.prompt import PlacedImage, Prompt
from ovkv.generation.reply import FinishReason, Piece, Progress, Reply, Usage, whole_calls
from ovkv.generation.sampling import Sampler
from ovkv.generation.scores import PromptScores
from ovkv.generation.writer import Writer

if TYPE_CHECKING:
    from ovkv.api.infer_request import InferRequest
    from ovkv.generation.guidance.constraints import Constraint
    from ovkv.runtime.step import Step


class Listener:
    """Told of a sequence's progress between two passes, so it must be quick and wait for nothing."""

    def is_ready(self) -> bool:
        """While this is false the sequence takes no step. Loop.wake() asks again."""
        return True

    def on_prompt_read(self) -> None:
        pass

    def on_piece(self, piece: Piece) -> None:
        pass

    def on_end(self) -> None:
        """Called once, whatever the outcome, when the loop has let go of the request."""


class Sequence:
    """From Loop.add() until `ended`, only the loop changes it. The last token is never fed."""

    def __init__(
        self,
        model: LanguageModel,
        prompt: Prompt,
        options: Options,
        request: InferRequest | None = None,
        *,
        listener: Listener | None = None,
        rules: Rules | None = None,
        choice: int = 0,
    ) -> None:
        """A given request holds a start of the prompt, and stays the caller's. Or the loop makes and closes one."""
        self.prompt, self.options, self.listener = prompt, options, listener or Listener()
        self.request, self.closes_request = request, request is None
        self.given_tokens = 0 if request is None else request.state_length  # the most that a failure leaves
        self.forks: list[Sequence] = []  # other choices, which get a fork of the request once the prompt is read
        self.token_ids = list(prompt.token_ids)
        self.most_tokens = len(self.token_ids) + options.max_new_tokens
        if model.context_length is not None:
            self.most_tokens = min(self.most_tokens, model.context_length + 1)
        self.sampler = Sampler(options, len(self.token_ids), choice)
        parser = None if rules is None else rules.new_parser(model.tokenizer, prompt, (options.seed, choice))
        self._guide = None if rules is None else Guide(rules, parser)
        self._is_constrained = rules is not None and bool(rules.answers)
        # A grammar's first space is part of the reply, though some decoders drop one that starts a text.
        after = prompt.token_ids if prompt.is_continued or self._is_constrained else []
        self.writer = Writer(model.tokenizer, options, after, parser)
        self.stop_ids = model.stop_ids
        self.looking: Future[None] | None = None  # the vision tower's work
        self.images_to_read: list[PlacedImage] = []
        self.prompt_scores: PromptScores | None = None  # if they are wanted; the request must then start empty
        self.opening: Future[Step] | None = None  # its next step, which waits for the disk or for room
        self.departures_seen = 0  # from the loop, when that began
        self.step: Step | None = None
        self.drafts: list[int] = []  # the last tokens of that step
        self.cached_tokens = self.drafted_tokens = self.accepted_tokens = 0
        self.number = 0  # in the order of arrival
        self.cancelled = False
        self.error: BaseException | None = None
        self.ended = threading.Event()

    @property
    def has_begun(self) -> bool:
        return len(self.token_ids) > len(self.prompt.token_ids)

    @property
    def is_finished(self) -> bool:
        return self.writer.finish_reason is not None or len(self.token_ids) >= self.most_tokens

    @property
    def reply_ids(self) -> list[int]:
        return self.token_ids[len(self.prompt.token_ids) :]

    @property
    def constraint(self) -> Constraint | None:
        """The one grammar that its next tokens must fit, if there is one."""
        return None if self._guide is None else self._guide.constraint

    @property
    def is_idle(self) -> bool:
        return self.step is None and self.opening is None

    def is_ready(self) -> bool:
        """For its next step."""
        if self.opening is not None:
            return self.opening.done()
        return self.step is None and (self.looking is None or self.looking.done()) and self.listener.is_ready()

    def progress(self) -> Progress:
        """For any thread."""
        images, step, total = self.images_to_read, self.step, len(self.prompt.token_ids)
        done = total if self.has_begun else 0 if step is None else max(total - step.remaining_tokens, 0)
        return Progress(sum(image.tiles_done for image in images), sum(image.tiles for image in images), done, total)

    def advance(self, logits: np.ndarray) -> int:
        """Takes the logits after its last token and after each draft. Returns how many drafts it chose too."""
        accepted = 0
        while not self.is_finished:
            token_id = self._add_token(logits[accepted])
            if self.is_finished or accepted == len(self.drafts) or token_id != self.drafts[accepted]:
                break
            accepted += 1
        self.drafted_tokens += len(self.drafts)
        self.accepted_tokens += accepted
        return accepted

    def _add_token(self, logits: np.ndarray) -> int:
        guide = self._guide
        if guide is not None and guide.is_undecided:
            guide.lean(self.sampler.choose(logits, self.token_ids))
        token_id = self.sampler.choose(logits, self.token_ids, None if guide is None else guide.allowed())
        self.token_ids.append(token_id)
        is_stop = token_id in self.stop_ids
        ends = is_stop and (self._is_constrained or not self.options.ignore_eos)
        if guide is not None and not is_stop:
            guide.add(token_id)
            ends = guide.is_complete
        reason: FinishReason | None = "stop" if ends else "length" if len(self.token_ids) == self.most_tokens else None
        if (piece := self.writer.add(token_id, logits, not is_stop, reason)) is not None:
            self.listener.on_piece(piece)
        return token_id

    def reply(self) -> Reply:
        """Once it has ended. Raises its error, if it has one."""
        if self.error is not None:
            # A copy: the stored error would gain a traceback, and through it keep this sequence alive.
            raise type(self.error)(*self.error.args) from self.error.__cause__
        writer, reply_ids = self.writer, self.reply_ids
        counts = self.cached_tokens, len(reply_ids), self.drafted_tokens, self.accepted_tokens
        logprobs = None if self.options.logprobs is None else writer.logprobs
        usage = Usage(len(self.prompt.token_ids), *counts)
        reason, calls = writer.finish_reason or "length", whole_calls(writer.calls)
        return Reply(writer.text, reply_ids, reason, logprobs, usage, calls, writer.reasoning)
