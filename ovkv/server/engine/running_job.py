"""An admitted job at work: a sequence of the generation loop for each choice."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import replace
from typing import Any

from ovkv.errors import CacheFullError, InputError, StateError
from ovkv.generation.loop import Loop
from ovkv.generation.options import Options, UnenforceableError
from ovkv.generation.reply import Piece, TokenLogprob
from ovkv.generation.sequence import Listener, Sequence
from ovkv.server.engine.admission import Ticket
from ovkv.server.engine.echo import add_echo
from ovkv.server.engine.follow_up import plan_correction
from ovkv.server.engine.held_responses import HeldResponses
from ovkv.server.engine.prefills import Prefills
from ovkv.server.engine.sizing import SizedJob, bad_options, own_pages
from ovkv.server.job import Candidate, ChatPrompt, Delta, TokenScores, Usage
from ovkv.server.limits import MAX_UNREAD_DELTAS

_LEAST_LOGPROB = -9999.0  # OpenAI's stand-in for minus infinity, which JSON lacks


class _Choice(Listener):
    """Carries one sequence's news to the event loop."""

    def __init__(self, job: "RunningJob", index: int) -> None:
        self._job, self._index, self._event_loop = job, index, asyncio.get_running_loop()
        self.prompt_read, self.ended = asyncio.Event(), asyncio.Event()

    def is_ready(self) -> bool:
        return self._job.unread < MAX_UNREAD_DELTAS

    def on_prompt_read(self) -> None:
        self._event_loop.call_soon_threadsafe(self.prompt_read.set)

    def on_piece(self, piece: Piece) -> None:
        self._job.send(self._index, piece)

    def on_end(self) -> None:
        self.on_prompt_read()
        self._event_loop.call_soon_threadsafe(self.ended.set)


class RunningJob:
    """Owns its requests, and has closed them all when run() returns. Used on the event loop, but for send()."""

    def __init__(
        self, loop: Loop, sized: SizedJob, prefills: Prefills, held: HeldResponses, send: Callable[[Delta], object]
    ) -> None:
        self._loop, self._model, self._sized, self._prefills, self._send = loop, loop.model, sized, prefills, send
        self._held = held
        self._sent = self._read = 0  # deltas; each count has one writer
        self._stopped = asyncio.Event()
        self._sequences: list[Sequence] = []
        self._usages: list[Usage] = []
        self._error: BaseException | None = None

    async def run(self, ticket: Ticket) -> Usage | None:
        """None if it was stopped."""
        await self._side_by_side(self._answer(ticket, number) for number in range(len(self._sized.prompts)))
        self._sequences = []  # They lead back here, so prompts and images would wait for the garbage collector.
        if self._error is not None:
            raise self._error
        return None if self._stopped.is_set() else Usage(*map(sum, zip(*self._usages, strict=True)))

    @property
    def unread(self) -> int:
        return self._sent - self._read

    def send(self, index: int, piece: Piece) -> None:
        self._sent += 1
        scores = list(map(self._scores, piece.logprobs))
        self._send(Delta(index, piece.text, scores, piece.finish_reason, piece.reasoning, piece.calls))

    def acknowledge(self) -> None:
        """The reader has taken a delta."""
        self._read += 1
        if self.unread >= MAX_UNREAD_DELTAS // 2:
            self._loop.wake()

    def stop(self) -> None:
        """Without waiting. A prefill ends at its next chunk."""
        self._stopped.set()
        self._prefills.wake()
        self._loop.cancel(self._sequences)

    async def _side_by_side(self, tasks: Iterable[Coroutine[Any, Any, None]]) -> None:
        async def stopping_on_error(task: Coroutine[Any, Any, None]) -> None:
            try:
                await task
            except Exception as error:
                if not self._stopped.is_set():  # After a stop, errors only say that a step was cancelled.
                    self._error = error
                    self.stop()

        await asyncio.gather(*map(stopping_on_error, tasks))

    async def _answer(self, ticket: Ticket, number: int) -> None:
        job, prompt, rules = self._sized.job, self._sized.prompts[number], self._sized.rules
        options = replace(job.options, max_new_tokens=self._sized.max_tokens, seed=job.seeds[number])
        choices = [_Choice(self, number * job.n + place) for place in range(job.n)]
        request = self._held.open_request(ticket, self._sized, prompt)
        first, *forks = sequences = [
            Sequence(
                self._model, prompt, options, None if place else request, listener=choice, rules=rules, choice=place
            )
            for place, choice in enumerate(choices)
        ]
        first.forks = forks
        try:
            if job.echo or not options.max_new_tokens:
                echoed = job.prompts[number] if job.echo else None
                await asyncio.to_thread(add_echo, self._model.tokenizer, echoed, sequences)
            async with self._prefills.turn(job.tenant, job.cache_scope, prompt.token_ids, self._stopped):
                if self._stopped.is_set():
                    return
                self._sequences += sequences
                self._loop.add([first])
                await choices[0].prompt_read.wait()
            self._held.prompt_was_read(ticket, self._sized)
            await self._side_by_side(self._finish(number, *pair) for pair in zip(sequences, choices, strict=True))
            if not self._stopped.is_set():
                last = self._sequences[-1]  # the reply's, or the one that corrected it
                self._held.keep(job, last, len(prompt.token_ids))
        finally:
            for sequence in sequences:
                if sequence.request is not None:
                    sequence.request.close()
        written = sum(len(x.reply_ids) for x in sequences), sum(x.writer.reasoning_tokens for x in sequences)
        self._usages.append(Usage(len(prompt.token_ids), first.cached_tokens, *written))

    async def _finish(self, number: int, sequence: Sequence, choice: _Choice) -> None:
        await choice.ended.wait()
        if isinstance(sequence.error, UnenforceableError):
            raise bad_options(self._sized.job, sequence.error)
        reply, chat = sequence.reply(), self._sized.job.prompts[number]
        may_be_cached = len(sequence.token_ids) - 1 <= self._model.cut_independent_tokens
        if isinstance(chat, ChatPrompt) and may_be_cached and len(reply.token_ids) > 1 and not self._stopped.is_set():
            await self._prepare_follow_up(chat, sequence)

    async def _prepare_follow_up(self, chat: ChatPrompt, sequence: Sequence) -> None:
        model, request = self._model, sequence.request
        promised = own_pages(len(sequence.prompt.token_ids), self._sized.max_tokens, model.cut_independent_tokens)
        plan = await asyncio.to_thread(plan_correction, model, chat, sequence, promised)
        if plan is None or request is None or self._stopped.is_set():
            return
        try:
            await asyncio.to_thread(request.trim, plan.surplus_tokens)
        except (StateError, CacheFullError):  # The reply stands though its state cannot be rewound,
            return
        if self._stopped.is_set():
            return
        listener = _Choice(self, 0)
        self._sequences.append(
            reading := Sequence(model, plan.prompt, Options(max_new_tokens=0), request, listener=listener)
        )
        self._loop.add([reading])
        await listener.ended.wait()
        # or its new tokens pass the model's last position, or the way from a distant checkpoint finds no room.
        if not isinstance(reading.error, InputError | CacheFullError):
            reading.reply()

    def _scores(self, token: TokenLogprob) -> TokenScores:
        def candidate(token_id: int, logprob: float) -> Candidate:
            return Candidate(self._model.tokenizer.token_bytes(token_id), max(logprob, _LEAST_LOGPROB))

        top = [candidate(*pair) for pair in token.top.items()]
        return TokenScores(candidate(token.token_id, token.logprob), top, token.offset)
