"""The routes."""

import time
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from ovkv.server.errors import ApiError
from ovkv.server.http.bodies import BodyReader
from ovkv.server.http.exchange import Exchange, Service, error_response
from ovkv.server.http.metrics import Metrics
from ovkv.server.http.origins import OriginPolicy
from ovkv.server.http.routes.chat import ChatCall
from ovkv.server.http.routes.completions import CompletionCall
from ovkv.server.http.routes.erase import add_erase_route
from ovkv.server.http.routes.responses import add_response_routes
from ovkv.server.http.routes.tokens import add_token_routes
from ovkv.server.http.tenants import Tenants
from ovkv.server.job import Backend
from ovkv.server.limits import Limits
from ovkv.server.responses.store import ResponseStore


def create_app(
    backend: Backend, responses: ResponseStore, model_name: str, tenants: Tenants, origins: OriginPolicy, limits: Limits
) -> ASGIApp:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    service = Service(backend, responses, model_name, tenants, BodyReader(model_name, limits), Metrics())
    card = {"id": model_name, "object": "model", "created": int(time.time()), "owned_by": "ovkv"}

    @app.post("/v1/chat/completions")
    async def chat_completions() -> Response:
        return Exchange(service, "chat", ChatCall)

    @app.post("/v1/completions")
    async def completions() -> Response:
        return Exchange(service, "completions", CompletionCall)

    add_response_routes(app, service)
    add_token_routes(app, service)
    add_erase_route(app, service)

    @app.get("/v1/models")
    async def models(request: Request) -> dict[str, Any]:
        tenants.identify(request.headers.get("authorization"))
        return {"object": "list", "data": [card]}

    @app.get("/v1/models/{name:path}")
    async def model(request: Request, name: str) -> dict[str, Any]:
        tenants.identify(request.headers.get("authorization"))
        service.bodies.check_model(name)
        return card

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> dict[str, str]:
        await backend.check_health()
        return {"status": "ok"}

    @app.get("/metrics")
    async def metrics(request: Request) -> Response:
        tenants.identify(request.headers.get("authorization"))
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

    async def checking_origin(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            origins.check(headers.get("host"), headers.get("origin"))
        except ApiError as error:
            await error_response(error)(scope, receive, send)
        else:
            await app(scope, receive, send)

    guarded: ASGIApp = checking_origin if tenants.key_digests is None else app
    if not origins.cors_origins:
        return guarded
    # Any header, since clients add their own. No cookies: a key is the only credential.
    return CORSMiddleware(guarded, origins.cors_origins, ["*"], ["*"], expose_headers=["Retry-After"])
