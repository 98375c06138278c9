"""What the routes' bodies share: they are checked, and turned into jobs."""

import json
import secrets
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError, from_json

from ovkv.generation.options import Options
from ovkv.server.errors import ApiError
from ovkv.server.http.replies import ReplyFormat
from ovkv.server.http.tenants import digest, salted_scope
from ovkv.server.job import Job, Prompt
from ovkv.server.limits import MAX_CHOICES, MAX_STOP_CHARS, MAX_STOP_STRINGS, MAX_TOP_LOGPROBS
from ovkv.server.responses.store import ResponseStore

TokenCount = Annotated[int, Field(ge=1)]
TopLogprobs = Annotated[int, Field(ge=0, le=MAX_TOP_LOGPROBS)]
_Penalty = Annotated[float, Field(ge=-2, le=2)]
_PASSED_ON = {"min_p", "repetition_penalty", "presence_penalty", "frequency_penalty"}


def refusal(reason: str, field: str | None = None) -> PydanticCustomError:
    return PydanticCustomError("refused", "{reason}", {"reason": reason, "field": field})


def read_body(body: bytes) -> Any:
    try:
        return from_json(body, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise ApiError(400, f"The body is not valid JSON: {error}", code="invalid_json") from None


class Fields(BaseModel):
    """As at OpenAI, null means absent. A field that is not listed is refused, never ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)
    # Features that we lack, each with the values that ask for nothing. Many clients send those unasked.
    neutral: ClassVar[dict[str, list[Any]]] = {}
    ignored: ClassVar[frozenset[str]] = frozenset()  # No value of these can change a reply.

    @classmethod
    def checked(cls, fields: Any, *path: str) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise _explain(error.errors(include_input=False, include_url=False)[0], path) from None

    @model_validator(mode="before")
    @classmethod
    def _drop_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            raise refusal("must be a JSON object")
        for name, values in cls.neutral.items():
            if fields.get(name) not in [None, *values]:
                raise refusal(f"not supported, other than as {' or '.join(map(json.dumps, values))}", name)
        dropped = cls.ignored | cls.neutral.keys()
        return {name: value for name, value in fields.items() if value is not None and name not in dropped}


class _StreamOptions(Fields):
    ignored = frozenset({"include_obfuscation"})

    include_usage: bool = False


class Call(Fields):
    """What all routes that generate share."""

    model: str
    n: Annotated[int, Field(ge=1, le=MAX_CHOICES)] = 1
    temperature: Annotated[float, Field(ge=0, le=2)] = 1.0
    top_p: Annotated[float, Field(ge=0, le=1)] = 1.0
    top_k: Annotated[int, Field(ge=-1)] = 0  # Other servers take -1 for all, too.
    min_p: Annotated[float, Field(ge=0, le=1)] = 0.0
    repetition_penalty: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    presence_penalty: _Penalty = 0.0
    frequency_penalty: _Penalty = 0.0
    logit_bias: dict[str, Any] = {}
    seed: Annotated[int, Field(ge=-(2**63), lt=2**64)] | None = None
    stop: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=MAX_STOP_CHARS)]], Field(max_length=MAX_STOP_STRINGS)
    ] = []
    stream: bool = False
    stream_options: _StreamOptions | None = None
    cache_salt: str | None = None
    prompt_cache_key: str | None = None
    user: str | None = None  # a label that asks for nothing

    @classmethod
    def parse(cls, body: bytes) -> Self:
        return cls.checked(read_body(body))

    @field_validator("stop", mode="before")
    @classmethod
    def _listed(cls, stop: Any) -> Any:
        return [stop] if isinstance(stop, str) else stop

    @field_validator("logit_bias")
    @classmethod
    def _check_biases(cls, biases: dict[str, Any]) -> dict[str, Any]:
        for key, bias in biases.items():
            if not (key.isdecimal() and len(key) < 20 and type(bias) in (int, float) and -100 <= bias <= 100):
                raise refusal("must map token ids to numbers from -100 to 100")
        return biases

    @model_validator(mode="after")
    def _check_stream_options(self) -> Self:
        if self.stream_options is not None and not self.stream:
            raise refusal("allowed only with stream set to true", "stream_options")
        return self

    def recall(self, store: ResponseStore, tenant: str) -> Callable[[], Awaitable[int]] | None:
        """What to await before to_job(), if the call goes on from a stored one. It gives the bytes of the history."""
        return None

    def _cache_scope(self, tenant: str) -> str:
        return salted_scope(tenant, self.cache_salt)

    def reply_format(self, job: Job, model_name: str, fingerprint: str) -> ReplyFormat:
        raise NotImplementedError

    def to_job(self, tenant: str, body_bytes: int) -> Job:
        raise NotImplementedError

    def _job(
        self,
        tenant: str,
        prompts: list[Prompt],
        opening: object,
        top_logprobs: int | None,
        options: dict[str, Any] | None = None,
        **rest: Any,
    ) -> Job:
        scope = self._cache_scope(tenant)
        return Job(
            prompts=prompts,
            tenant=tenant,
            cache_scope=scope,
            routing_key=digest(scope, self.prompt_cache_key or opening),
            n=self.n,
            options=Options(
                temperature=self.temperature if self.top_p else 0.0,  # top_p 0 keeps only the best token
                top_p=self.top_p or 1.0,
                stop=tuple(self.stop),
                logprobs=top_logprobs,
                top_k=max(self.top_k, 0),
                logit_bias={int(key): float(bias) for key, bias in self.logit_bias.items()},
                **self.model_dump(include=_PASSED_ON),
                **(options or {}),
            ),
            seeds=[secrets.randbits(64) if self.seed is None else self.seed % 2**64 for _ in prompts],
            stream=self.stream,
            include_usage=self.stream_options is not None and self.stream_options.include_usage,
            **rest,
        )


def _explain(error: ErrorDetails, within: tuple[str, ...]) -> ApiError:
    path = [*within, *error["loc"], error.get("ctx", {}).get("field")]
    parts = [f"[{part}]" if isinstance(part, int) else f".{part}" for part in path if part is not None]
    field = "".join(parts).removeprefix(".")
    reasons = {"extra_forbidden": "not supported by this server", "missing": "required"}
    reason = reasons.get(error["type"], error["msg"])
    return ApiError(400, f"{field or 'The body'}: {reason}", field or None)
