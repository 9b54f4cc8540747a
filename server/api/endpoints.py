"""How a call is declared: once, for routing, validation and the OpenAPI description."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, get_type_hints

import msgspec
from msgspec import Struct
from quart import Blueprint, Response, abort, request
from werkzeug.exceptions import HTTPException

from corpus.errors import Refusal
from server.api.tokens import project_of_token
from server.web.context import services
from server.web.guard import READS, Budget, Rule, guarded, spend, visitor_network
from store.projects import Project

Handler = TypeVar("Handler", bound=Callable[[Project, Any], Awaitable[Struct | Response]])

blueprint = Blueprint("api", __name__, url_prefix="/api")

# For each project. Calls with a wrong token count only against their address.
_CALLS = Budget("api", 6000, 30_000)
_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Problem(Struct):
    error: str


class _Endpoint(Struct):
    method: str
    path: str
    name: str
    summary: str
    query: Any
    returns: Any


_ENDPOINTS: list[_Endpoint] = []


def endpoint(method: str, path: str, budget: Budget = _CALLS) -> Callable[[Handler], Handler]:
    """The handler takes the token's project and a Struct of query parameters. A POST's body is a file."""

    def register(handler: Handler) -> Handler:
        hints = get_type_hints(handler)

        async def view() -> Response:
            try:
                project = await _authorise(budget)
                query = msgspec.convert(request.args.to_dict(), hints["query"], strict=False)
                result = await handler(project, query)
            except (Refusal, msgspec.ValidationError) as error:
                return _json(Problem(str(error).replace("$.", "")), 400)
            except HTTPException as error:
                return _json(Problem(error.description or error.name), error.code or 500)
            return result if isinstance(result, Response) else _json(result)

        view.rule = Rule("token", budget, hints["query"])  # type: ignore[attr-defined]
        blueprint.add_url_rule(path, handler.__name__, view, methods=[method])
        summary = " ".join((handler.__doc__ or "").split())
        _ENDPOINTS.append(_Endpoint(method, path, handler.__name__, summary, hints["query"], hints["return"]))
        return handler

    return register


async def _authorise(budget: Budget) -> Project:
    await spend(budget.name, visitor_network(), budget.address)
    given = request.authorization
    token = given.token if given and given.type == "bearer" else None
    if not token or (project := await services().database.run(project_of_token, token)) is None:
        abort(401, "Send a token from the desk's API page, as the header `Authorization: Bearer TOKEN`.")
    await spend(f"{budget.name} of a project", project.id, budget.player)
    return project


def _json(body: object, status: int = 200) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return Response(msgspec.json.encode(body), status, headers, mimetype="application/json")


@blueprint.get("/openapi.json")
@guarded("anyone", READS)
async def openapi() -> Response:
    records = list({each.returns: None for each in _ENDPOINTS if each.returns is not Response} | {Problem: None})
    references, schemas = msgspec.json.schema_components(records, ref_template="#/components/schemas/{name}")
    contents = {
        kind: {"content": {"application/json": {"schema": ref}}} for kind, ref in zip(records, references, strict=True)
    }
    paths: dict[str, dict[str, object]] = {}
    for each in _ENDPOINTS:
        [query] = msgspec.json.schema_components([each.query])[1].values()
        paths.setdefault(f"/api{each.path}", {})[each.method.lower()] = {
            "operationId": each.name,
            "summary": each.summary,
            "parameters": [
                {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
                for name, schema in query["properties"].items()
            ],
            **({"requestBody": _FILE | {"required": True}} if each.method == "POST" else {}),
            "responses": {
                "200": {"description": "Done", **contents.get(each.returns, _FILE)},
                "4XX": {"description": "Refused", **contents[Problem]},
            },
        }
    return _json(
        {
            "openapi": "3.1.0",
            "info": {"title": "Byname", "version": "1"},
            "security": [{"token": []}],
            "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
            "paths": paths,
        }
    )
