"""The schema that `make types` turns into the browser client's `api.d.ts`.

It says nothing of any one game, so it is the same whichever are installed.
"""

from core.api.schemas import Json, reached, record, ref
from core.api.shapes import describe
from server.site.schema.messages import SERVER_MESSAGES
from server.site.schema.operations import V1

ANY_FIELDS = {"type": "object", "additionalProperties": {}}
TYPE = {"type": {"type": "string"}}
OF_ANY_GAME = {
    "Options": ANY_FIELDS,
    "State": ANY_FIELDS,
    "Action": ANY_FIELDS | record(TYPE),
    "Event": ANY_FIELDS | record(TYPE, {"seat": {"type": "integer"}}),
}
SHARED_EVENTS = ("StartedEvent", "WithdrewEvent", "FinishedEvent")


def for_the_browser(full: Json) -> Json:
    """Only components. `Answers` has each route's answer, under a key such as "GET /me"."""
    answers = {
        f"{method.upper()} /{path.removeprefix(V1)}": content["schema"]
        for path, operations in sorted(full["paths"].items())
        if path.startswith(V1)
        for method, operation in operations.items()
        for response in operation["responses"].values()
        if (content := response.get("content", {}).get("application/json"))
    }
    own = {message.__name__: describe(message) for message in SERVER_MESSAGES}
    own["Answers"] = record(answers)
    schemas = full["components"]["schemas"] | OF_ANY_GAME | own
    used = reached([ref(name) for name in (*own, *SHARED_EVENTS)], schemas)
    components = {"schemas": {name: schemas[name] for name in sorted(used)}}
    return {"openapi": full["openapi"], "info": full["info"], "components": components}
