"""The schema for client generators: the full document's /api/v1, with every union told apart."""

from collections.abc import Iterable
from copy import deepcopy

from core.api.schemas import Json, name_in, pascal, plain, reached, ref
from server.site.schema.errors import PROBLEM
from server.site.schema.kinds import FROM_RULES, split_by_kind
from server.site.schema.messages import SOCKET_CODES, UNIONS, add_messages
from server.site.schema.operations import V1

DESCRIPTION = (
    "Turn-based tabletop games over REST. This document is for client generators, and has the "
    "games that this server has installed. The socket sends `ServerMessage` and takes "
    "`ClientMessage`. A webhook gets `WebhookBody`."
)


def for_generators(full: Json) -> Json:
    paths = deepcopy({path: found for path, found in full["paths"].items() if path.startswith(V1)})
    operations = [operation for methods in paths.values() for operation in methods.values()]
    given = {n: s for n, s in full["components"]["schemas"].items() if n not in FROM_RULES}
    schemas = {name: plain(given[name]) for name in reached(paths, given) - FROM_RULES}

    news = schemas.pop("News")
    split_by_kind(schemas)
    add_messages(schemas, news)
    for operation in operations:
        _rewrite(operation, schemas)
    move = schemas["MakeMoveProblem"]["properties"]["code"]["enum"]
    schemas["SocketProblem"] = _problem([*SOCKET_CODES, *move])

    used = reached([paths, *map(ref, UNIONS)], schemas)
    tags = {tag for operation in operations for tag in operation["tags"]}
    return {
        "openapi": full["openapi"],
        "info": full["info"] | {"description": DESCRIPTION},
        "tags": [tag for tag in full["tags"] if tag["name"] in tags],
        "paths": paths,
        "components": {
            "schemas": {name: schemas[name] for name in sorted(used)},
            "securitySchemes": {"bearer": full["components"]["securitySchemes"]["bearer"]},
        },
    }


def _rewrite(operation: Json, schemas: Json) -> None:
    operation["operationId"] = operation.pop("x-name")
    if not any(operation.get("security", ())):
        # To a generator, even an empty requirement means that a token is needed.
        operation.pop("security", None)
    for parameter in operation.get("parameters", ()):
        parameter["schema"] = plain(parameter["schema"])
    responses = operation["responses"]
    del responses["4XX"], responses["5XX"]

    # One class for all of an operation's refusals, so that a caller tests for them once.
    name = f"{pascal(operation['operationId'])}Problem"
    schemas[name] = _problem(code for r in responses.values() for code in r.get("x-codes", ()))
    for response in responses.values():
        if "x-codes" in response:
            response["content"] = {"application/problem+json": {"schema": ref(name)}}
        elif stream := response.get("content", {}).get("text/event-stream"):
            item = ref("Notice") if name_in(stream["schema"]) == "News" else stream["schema"]
            stream |= {"schema": {"type": "string"}, "x-itemSchema": item}
            response["description"] = f"The `data` of each message is one `{name_in(item)}`."


def _problem(codes: Iterable[str]) -> Json:
    code = {"type": "string", "enum": sorted(set(codes))}
    fields = PROBLEM["properties"] | {"code": code}
    return {word: value for word, value in PROBLEM.items() if word != "title"} | {
        "properties": fields
    }
