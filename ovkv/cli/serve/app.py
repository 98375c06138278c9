"""The routes."""

import time
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from ovkv.cli.serve.errors import ApiError
from ovkv.cli.serve.exchange import Exchange, Service, error_response
from ovkv.cli.serve.job import Backend
from ovkv.cli.serve.limits import Limits
from ovkv.cli.serve.metrics import Metrics
from ovkv.cli.serve.replies import ChatReply, CompletionReply
from ovkv.cli.serve.schema import ChatCall, CompletionCall
from ovkv.cli.serve.tenants import Tenants


def create_app(backend: Backend, model_name: str, tenants: Tenants, limits: Limits) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    service = Service(backend, model_name, tenants, limits, Metrics())
    card = {"id": model_name, "object": "model", "created": int(time.time()), "owned_by": "ovkv"}

    @app.post("/v1/chat/completions")
    async def chat_completions() -> Response:
        return Exchange(service, "chat", ChatCall, ChatReply)

    @app.post("/v1/completions")
    async def completions() -> Response:
        return Exchange(service, "completions", CompletionCall, CompletionReply)

    @app.get("/v1/models")
    async def models(request: Request) -> dict[str, Any]:
        tenants.identify(request.headers.get("authorization"))
        return {"object": "list", "data": [card]}

    @app.get("/v1/models/{name:path}")
    async def model(request: Request, name: str) -> dict[str, Any]:
        tenants.identify(request.headers.get("authorization"))
        service.check_model(name)
        return card

    @app.get("/health")
    async def health() -> dict[str, str]:
        await backend.check_health()
        return {"status": "ok"}

    @app.get("/metrics")
    async def metrics() -> Response:
        return Response(service.metrics.render(await backend.read_stats()), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(ApiError)
    async def refused(request: Request, error: ApiError) -> Response:
        return error_response(error)

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        message = f"{error.detail}: {request.method} {request.scope['path']}"
        response = error_response(ApiError(error.status_code, message))
        response.headers.update(error.headers or {})
        return response

    return app
