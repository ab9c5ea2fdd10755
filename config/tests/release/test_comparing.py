"""The comparisons with the release can fail."""

import pytest

from config.tests.release import releases
from config.tests.release.comparing import OpenApi, changes

LOGIN = "/api/v1/auth/login"


def losses_after(change):
    old, new = (releases.document("ef34506", "openapi.json.xz") for _ in range(2))
    change(new["paths"], new["components"]["schemas"])
    return list(OpenApi(old, new).losses())


@pytest.mark.parametrize(
    ("change", "loss"),
    [
        (lambda paths, _: paths.pop(LOGIN), f"post {LOGIN} is gone"),
        (lambda paths, _: paths["/api/v1/me"].pop("patch"), "patch /api/v1/me is gone"),
        (lambda paths, _: paths[LOGIN]["post"]["responses"].pop("200"), f"{LOGIN} 200 is gone"),
        (lambda paths, _: paths["/api/v1/games"]["get"].pop("parameters"), "query.kind is gone"),
        (lambda _, schemas: schemas["User"]["properties"].pop("id"), "200.user.id is gone"),
        (lambda _, schemas: schemas["Kind"]["enum"].remove("pig"), "request.kind lost enum 'pig'"),
        (lambda _, schemas: schemas["Login"]["required"].append("pin"), "pin became required"),
        (lambda _, schemas: schemas["Action"]["anyOf"].pop(), "action.type lost enum"),
    ],
)
def test_a_loss_from_the_api_is_found(change, loss):
    assert any(loss in found for found in losses_after(change))


def test_additions_to_the_api_are_no_loss():
    def add(paths, schemas):
        paths["/api/v1/new"] = paths[LOGIN]
        schemas["Kind"]["enum"].append("ladder")
        schemas["Login"]["properties"]["pin"] = schemas["User"]["properties"]["pin"] = {}
        schemas["User"]["required"].append("pin")

    assert losses_after(add) == []


@pytest.mark.parametrize(
    ("new", "found"),
    [
        ({"seats": [{"rank": 1, "team": 2}], "more": 3}, 0),
        ({"seats": [{"rank": 2}]}, 1),
        ({"seats": [{"rank": True}]}, 1),
        ({"seats": [{}]}, 1),
        ({"seats": []}, 1),
    ],
)
def test_an_answer_may_only_gain_fields(new, found):
    assert len(list(changes({"seats": [{"rank": 1}]}, new))) == found
