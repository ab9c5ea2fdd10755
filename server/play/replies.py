"""What the socket answers to a request."""

from typing import Annotated

from msgspec import UNSET, UnsetType

from accounts.serializers import UserShape
from core.api.problems import ProblemShape
from core.api.shapes import Keywords, Shape
from games.api.shapes import GameShape

RequestId = Annotated[object, Keywords({"type": ["string", "integer", "null"]})]


class OkMessage(Shape, tag="ok"):
    """`user` answers a hello, `game` a watch, and `seq` a move or an undo."""

    id: RequestId
    user: UserShape | UnsetType | None = UNSET
    game: GameShape | UnsetType = UNSET
    seq: int | UnsetType = UNSET


class ErrorMessage(Shape, tag="error"):
    id: RequestId
    problem: ProblemShape
