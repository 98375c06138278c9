"""A job in tokens and pages: whether it can ever run here, and the most that it can hold."""

from bisect import bisect_right
from dataclasses import dataclass

from ovkv.errors import InputError, UnsupportedModelError
from ovkv.generation.guidance.guide import Rules
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.prompt import Prompt
from ovkv.server.errors import ApiError, bad_field
from ovkv.server.job import ChatPrompt, Job
from ovkv.server.limits import MAX_ECHOED_SCORES
from ovkv.state.budget import Budget
from ovkv.state.encoding import PAGE_TOKENS, pages_for

_TOO_LONG = "context_length_exceeded"


def dense_values(choices: int) -> int:
    """Each has its value and the spare that a step writes. The chunks of a prompt write two spares in turn."""
    return 2 * choices + 1


def own_pages(prompt_tokens: int, max_tokens: int, cut_independent_tokens: int) -> range:
    """The places of the pages that each choice may come to hold alone. The earlier ones are shared."""
    most_tokens = prompt_tokens + max(max_tokens - 1, 0)  # the last token is never fed
    starts_again = prompt_tokens <= cut_independent_tokens < most_tokens  # see Loop._submit
    return range(0 if starts_again else prompt_tokens // PAGE_TOKENS, pages_for(most_tokens))


def encode_prompt(model: LanguageModel, job: Job, number: int) -> Prompt:
    given, field = job.prompts[number], job.prompt_field
    try:
        if isinstance(given, ChatPrompt):
            prompt = model.chat_prompt(given.messages, job.options)
        else:
            prompt = Prompt(model.tokenizer.encode(given) if isinstance(given, str) else given, is_continued=True)
    except (InputError, UnsupportedModelError) as error:
        raise bad_options(job, error) from None
    if not (token_ids := prompt.token_ids):
        raise ApiError(400, f"{field}: must not be empty", field)
    if not 0 <= min(token_ids) <= max(token_ids) < model.vocabulary_size:
        raise ApiError(400, f"{field}: the model's token ids are 0 to {model.vocabulary_size - 1}", field)
    return prompt


def bad_options(job: Job, error: Exception) -> ApiError:
    """The library's errors start with the option at fault, if it is one."""
    fields = {name: name for name in ("tools", "logit_bias", "chat_template_kwargs")}
    if isinstance(job.prompts[0], ChatPrompt):
        fields["json_schema"] = job.prompts[0].schema_field
    return bad_field(fields.get(str(error).partition(" ")[0], job.prompt_field), error)


@dataclass(frozen=True)
class StateCost:
    """All kinds of state measured in pages, so that admission has one thing to count."""

    budget: Budget
    fixed_bytes: int  # the most that a request's variables take outside pages, and the most that a token adds
    bytes_per_token: int

    @property
    def pages(self) -> int:
        """Of the whole budget. A model that has none is counted in values of its variables."""
        return self.budget.pages or self.budget.nbytes // max(self.fixed_bytes, 1)

    def in_pages(self, pages: int, values: int, tokens: int) -> int:
        """For `pages`, and so many `values` of the dense variables at up to `tokens` each.

        It is their share of the budget's pages or of its bytes, whichever is larger. So costs that add up to no more
        than the budget's pages keep within both.
        """
        # The shape predictor reserves up to a tenth, or 20 tokens, ahead of a variable that grows.
        growing_bytes = self.bytes_per_token * (tokens + tokens // 10 + 21)
        nbytes = pages * self.budget.page_cost + values * (self.fixed_bytes + growing_bytes)
        return max(pages if self.budget.pages else 0, -(-nbytes * self.pages // max(self.budget.nbytes, 1)))

    def describe(self, pages: int) -> str:
        if self.budget.pages:
            return f"{pages * PAGE_TOKENS:,} tokens of cache"
        return f"{pages * self.fixed_bytes:,} bytes of state"


@dataclass(frozen=True, repr=False)
class SizedJob:
    job: Job
    prompts: list[Prompt]
    rules: Rules | None
    max_tokens: int
    pages: int

    @property
    def prompt_tokens(self) -> int:
        return sum(len(prompt.token_ids) for prompt in self.prompts)


@dataclass(frozen=True)
class Sizer:
    """Looks at the whole budget and never at the load, so a call is cut or refused in the same way at any time."""

    model: LanguageModel
    cost: StateCost
    budget_pages: int
    default_max_tokens: int

    def size(self, job: Job) -> SizedJob:
        try:
            self.model.check_token_ids("logit_bias", job.options.logit_bias)
            rules = self.model.new_rules(job.options)
        except InputError as error:
            raise bad_options(job, error) from None
        prompts = [encode_prompt(self.model, job, number) for number in range(len(job.prompts))]
        lengths = [len(prompt.token_ids) for prompt in prompts]
        self._check_fits(job, lengths, int(job.max_tokens != 0), job.prompt_field)
        top = job.options.logprobs
        if job.echo and top is not None and (scores := sum(lengths) * job.n * (top + 1)) > MAX_ECHOED_SCORES:
            problem = f"the prompts' tokens x n x (logprobs + 1) is {scores:,}; the limit is {MAX_ECHOED_SCORES:,}"
            raise ApiError(400, f"logprobs: with echo, {problem}", "logprobs")
        if job.max_tokens is None:
            max_tokens = self.default_max_tokens
            if self.model.context_length is not None:
                max_tokens = min(max_tokens, self.model.context_length - max(lengths))
            max_tokens = self._most_that_fit(job, lengths, max_tokens)
        else:
            max_tokens = job.max_tokens
            self._check_fits(job, lengths, max_tokens, job.max_tokens_field)
        return SizedJob(job, prompts, rules, max_tokens, self._pages(lengths, job.n, max_tokens))

    def _pages(self, lengths: list[int], n: int, max_tokens: int) -> int:
        pages = 0
        for length in lengths:
            own = own_pages(length, max_tokens, self.model.cut_independent_tokens)
            # While forks copy the prompt's partly filled page, the original is held too.
            held = own.start + n * (own.stop - own.start) + (n > 1)
            pages += self.cost.in_pages(held, dense_values(n), length + max_tokens)
        return pages

    def _most_that_fit(self, job: Job, lengths: list[int], wanted: int) -> int:
        counts = range(1, wanted + 1)
        return bisect_right(counts, self.budget_pages, key=lambda count: self._pages(lengths, job.n, count))

    def _check_fits(self, job: Job, lengths: list[int], max_tokens: int, field: str) -> None:
        context, longest = self.model.context_length, max(lengths)
        if context is not None and longest + max_tokens > context:
            problem = f"{longest:,} tokens of prompt and {max_tokens:,} of reply exceed the context of {context:,}"
            raise ApiError(400, f"{field}: {problem}", field, _TOO_LONG)
        if (pages := self._pages(lengths, job.n, max_tokens)) > self.budget_pages:
            problem = (
                f"{sum(lengths):,} tokens of prompt and {job.num_choices} x {max_tokens:,} of reply need "
                f"{self.cost.describe(pages)}, but the server has {self.cost.describe(self.budget_pages)}"
            )
            raise ApiError(400, f"{field}: {problem}", field, _TOO_LONG)
