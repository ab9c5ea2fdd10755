"""What /api/docs fills in for this API. Only renewing needs a token that came from Google."""

from accounts.examples import FROM_GOOGLE, GOOGLE_CODE
from core.api.examples import by_another, example, examples

_POST = "POST /_ah/api/yahtzee/v1"
_INVITING = f"{_POST}/invite/create"
_STARTED = [_INVITING, by_another(_INVITING)]
_ROLLED = [*_STARTED, f"{_POST}/turn/new"]
_TOKEN = {"jwt_token": "<access>"}
_GAME = _TOKEN | {"game_key": "<game_key>"}
_OTHER = "<another user's id>"
_FINDING = "`GET /_ah/api/yahtzee/v1/user/all` lists ids, as `user_key`."

CODE = examples(example("By Google", {"auth_code": GOOGLE_CODE}, FROM_GOOGLE))
TOKEN = examples(example("Renew", {"jwt_token": "<jwt_token>"}, after=[f"{_POST}/auth/user"]))
PAGE = examples(example("The first ten", _TOKEN | {"offset": 0}))
INVITE = examples(example("Invite", _TOKEN | {"player_two_key": _OTHER}, _FINDING))
CANCEL = examples(
    example("Take it back", _TOKEN | {"target_user": _OTHER}, _FINDING, after=[_INVITING])
)
GAME_KEY = examples(example("Your game", _GAME, after=_STARTED))
TAKE = examples(example("All five again", _GAME | {"turn_key": "<turn_key>"}, after=_ROLLED))
COMPLETE = examples(example("Chance", _GAME | {"allocate_to": "chance"}, after=_ROLLED))
