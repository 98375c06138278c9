"""The bytes of a stored response. docs/serving.md has the format."""

import io
import json
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from xxhash import xxh3_128

from ovkv.text.messages import Message, parts_of
from ovkv.text.picture import Picture


class Record(NamedTuple):
    """A response leads to its turn, and each turn to the one before it. So branches share their history."""

    name: str
    parent: str  # or "" for the first turn
    data: bytes  # a line of JSON, and then the bytes that it describes

    def checksum(self, tenant: str) -> bytes:
        digest = xxh3_128(f"{tenant}\n{self.name}\n{self.parent}\n".encode())
        digest.update(self.data)
        return digest.digest()


@dataclass(frozen=True, repr=False)
class StoredResponse:
    id: str
    turns: list[Record]  # oldest first; with the replies, but not the instructions, which each call brings
    cache_scope: str
    routing_key: str
    body: bytes

    @classmethod
    def from_records(cls, records: list[Record]) -> Self:
        *turns, own = records
        line, _, body = own.data.partition(b"\n")
        head = json.loads(line)
        return cls(own.name, turns, head["cache_scope"], head["routing_key"], body)

    def records(self) -> list[Record]:
        line = json.dumps({"cache_scope": self.cache_scope, "routing_key": self.routing_key}).encode()
        return [*self.turns, Record(self.id, self.turns[-1].name, line + b"\n" + self.body)]


def with_turn(turns: list[Record], response_id: str, messages: list[Message]) -> list[Record]:
    files = []

    def describe(picture: Picture) -> dict[str, Any]:
        files.append(picture.to_bytes())
        return {"bytes": len(files[-1]), "size": picture.size, "digest": picture.digest}

    line = json.dumps(messages, default=describe).encode()
    return [*turns, Record(f"turn of {response_id}", turns[-1].name if turns else "", b"".join([line, b"\n", *files]))]


def messages_in(turns: list[Record]) -> list[Message]:
    messages: list[Message] = []
    for turn in turns:
        data = io.BytesIO(turn.data)
        for message in json.loads(data.readline()):
            messages.append(message)
            for part in parts_of(message):
                if part["type"] == "image":
                    image = part["image"]
                    part["image"] = Picture.restored(data.read(image["bytes"]), tuple(image["size"]), image["digest"])
    return messages
