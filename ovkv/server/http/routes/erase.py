"""/v1/erase, by which a tenant removes what the server keeps of its calls. OpenAI has no such route."""

from typing import Self

from fastapi import FastAPI, Request, Response
from pydantic import model_validator
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from ovkv.server.http.exchange import CLIENT_LEFT, Service
from ovkv.server.http.schema import Fields, read_body, refusal
from ovkv.server.http.tenants import salted_scope, whole_scope


class _Erasure(Fields):
    model: str = ""
    cache_salt: str | None = None
    all: bool = False

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if self.all == (self.cache_salt is not None):
            raise refusal('must have either a cache_salt, or "all": true')
        return self


def add_erase_route(app: FastAPI, service: Service) -> None:
    @app.post("/v1/erase")
    async def erase(request: Request) -> Response:
        tenant = service.tenants.identify(request.headers.get("authorization"))
        try:
            async with service.bodies.body(request, tenant) as body:
                asked = await service.bodies.in_turn(tenant, body, lambda: _Erasure.checked(read_body(bytes(body))))
        except ClientDisconnect:
            return Response(status_code=CLIENT_LEFT)
        service.bodies.check_model(asked.model or service.model_name)
        scope = whole_scope(tenant) if asked.all else salted_scope(tenant, asked.cache_salt)
        try:
            responses = await service.responses.erase(tenant, scope)
        finally:  # All that can go, goes.
            await service.backend.erase(scope)
        return JSONResponse({"object": "erasure", "erased": True, "responses": responses})
