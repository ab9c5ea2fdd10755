"""Yahtzee. Every seat fills its own card at its own pace."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import astuple

from games.rules import (
    Action,
    Chance,
    Data,
    Event,
    Game,
    IllegalAction,
    Options,
    Outcome,
    Step,
    replaced,
)
from games.rules.chance import Draw

Joker = Literal["any_box", "free_choice", "forced"]
Box = Literal[
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "three_of_a_kind",
    "four_of_a_kind",
    "full_house",
    "small_straight",
    "large_straight",
    "yahtzee",
    "chance",
]
Boxes = dict[Box, int | None]
Dice = tuple[int, ...]

BOXES: tuple[Box, ...] = get_args(Box)
UPPER, LOWER = BOXES[:6], BOXES[6:]
ROLLS_PER_TURN = 3
UPPER_TARGET, UPPER_BONUS, YAHTZEE_BONUS = 63, 35, 100


class YahtzeeOptions(Options, frozen=True):
    joker: Joker = "any_box"
    same_dice: Annotated[
        bool,
        Meta(
            title="Same dice for everybody",
            description="All get the same dice, and see no other card until the game is over.",
        ),
    ] = False


class Card(Data, frozen=True):
    boxes: Boxes
    yahtzee_bonus: int = 0
    dice: Dice | None = None
    rolls: int = 0

    @property
    def turn(self) -> int:
        return sum(points is not None for points in self.boxes.values())

    @property
    def full(self) -> bool:
        return None not in self.boxes.values()

    @property
    def upper_sub_total(self) -> int:
        return sum(self.boxes[box] or 0 for box in UPPER)

    @property
    def upper_bonus(self) -> int:
        return UPPER_BONUS if self.upper_sub_total >= UPPER_TARGET else 0

    @property
    def total(self) -> int:
        return sum(filter(None, self.boxes.values())) + self.upper_bonus + self.yahtzee_bonus


class State(Data, frozen=True, omit_defaults=True):
    joker: Joker
    cards: tuple[Card, ...]
    same_dice: bool = False

    def hides(self, seat: int, viewer: int | None) -> bool:
        return self.same_dice and seat != viewer


class CardView(Data, frozen=True):
    """Bonuses are points. Between turns `rolls` is 0 and `dice` is null.

    `filled` counts the filled boxes. It is all that a card shows while `same_dice` hides it.
    """

    boxes: Boxes
    upper_sub_total: int
    upper_bonus: int
    yahtzee_bonus: int
    total: int
    dice: Dice | None
    rolls: int
    filled: int = 0


class View(Data, frozen=True):
    cards: tuple[CardView, ...]


class Roll(Action, frozen=True):
    """Roll all the dice but those at the positions (0 to 4) in `keep`."""

    keep: tuple[Annotated[int, Meta(ge=0, le=4)], ...] | None = None

    def __post_init__(self) -> None:
        # A repeat usually means that the client sent faces, and would reroll the wrong dice.
        if self.keep and len(set(self.keep)) < len(self.keep):
            raise ValueError("keep: List each position (0 to 4) at most once")

    def canonical(self) -> Self:
        return self.but(keep=tuple(sorted(self.keep)) if self.keep else None)


class Score(Action, frozen=True):
    """Fill a box. The other fields describe a legal action, and in a request they are ignored.

    `points` is what the box would get before bonuses. `joker` is there when the dice are a joker,
    and each bonus when this box would earn it.
    """

    box: Box
    points: int | None = None
    joker: bool = False
    upper_bonus: int = 0
    yahtzee_bonus: int = 0

    def canonical(self) -> Self:
        return type(self)(self.box)


class SeatEvent(Event, frozen=True):
    # Not a field, since that would change what games with their own dice log.
    secret: ClassVar[bool] = False
    seat: int

    def audience(self) -> list[int] | None:
        return [self.seat] if self.secret else None


class Rolled(SeatEvent, frozen=True):
    """`roll` counts from 0 within the turn, and `kept` lists positions."""

    turn: int
    roll: int
    dice: Dice
    kept: tuple[int, ...]


class Scored(SeatEvent, frozen=True):
    """The bonuses are those that this box earned, and `total` is the card's new total."""

    turn: int
    box: Box
    points: int
    upper_bonus: int
    yahtzee_bonus: int
    total: int


class SecretRolled(Rolled, frozen=True, tag="rolled"):
    secret: ClassVar[bool] = True


class SecretScored(Scored, frozen=True, tag="scored"):
    secret: ClassVar[bool] = True


BLANK = Card(dict.fromkeys(BOXES))


def five_alike(dice: Dice) -> bool:
    return len(set(dice)) == 1


def has_run(dice: Dice, length: int) -> bool:
    return any(set(range(low, low + length)) <= set(dice) for low in range(1, 8 - length))


def points(box: Box, dice: Dice, *, joker: bool = False) -> int:
    if box in UPPER:
        face = UPPER.index(box) + 1
        return face * dice.count(face)
    alike = sorted(Counter(dice).values())
    match box:
        case "three_of_a_kind":
            return sum(dice) if alike[-1] >= 3 else 0
        case "four_of_a_kind":
            return sum(dice) if alike[-1] >= 4 else 0
        case "full_house":
            return 25 if joker or alike == [2, 3] else 0
        case "small_straight":
            return 30 if joker or has_run(dice, 4) else 0
        case "large_straight":
            return 40 if joker or has_run(dice, 5) else 0
        case "yahtzee":
            return 50 if five_alike(dice) else 0
    return sum(dice)


def is_joker(rule: Joker, boxes: Boxes, dice: Dice) -> bool:
    if not five_alike(dice) or boxes["yahtzee"] is None:
        return False
    if rule == "any_box":
        return boxes["yahtzee"] == 50
    return rule == "forced" or boxes[UPPER[dice[0] - 1]] is not None


def choices(rule: Joker, boxes: Boxes, dice: Dice) -> dict[Box, int]:
    """The boxes that these dice may go in, and the points that each would get."""
    allowed = [box for box in BOXES if boxes[box] is None]
    joker = is_joker(rule, boxes, dice)
    if joker and rule == "forced":
        own = [box for box in allowed if box == UPPER[dice[0] - 1]]
        allowed = own or [box for box in allowed if box in LOWER] or allowed
    return {box: points(box, dice, joker=joker) for box in allowed}


def bonuses(card: Card, box: Box, worth: int) -> tuple[int, int]:
    """The upper bonus and the Yahtzee bonus that the card's dice earn in this box."""
    reaches = box in UPPER and UPPER_TARGET - worth <= card.upper_sub_total < UPPER_TARGET
    another = card.boxes["yahtzee"] == 50 and card.dice and five_alike(card.dice)
    return UPPER_BONUS if reaches else 0, YAHTZEE_BONUS if another else 0


def start(options: YahtzeeOptions, seats: int, chance: Chance) -> Step[State]:
    return Step(State(options.joker, (BLANK,) * seats, options.same_dice))


def legal_actions(state: State, seat: int) -> Iterator[Roll | Score]:
    card = state.cards[seat]
    if not card.full and card.rolls < ROLLS_PER_TURN:
        yield Roll()
    if card.dice:
        joker = is_joker(state.joker, card.boxes, card.dice)
        for box, worth in choices(state.joker, card.boxes, card.dice).items():
            yield Score(box, worth, joker, *bonuses(card, box, worth))


def apply(state: State, seat: int, action: Roll | Score, chance: Chance) -> Step[State]:
    card = state.cards[seat]
    event: Event
    if isinstance(action, Roll):
        card, event = roll(card, seat, action.keep or (), chance, same_dice=state.same_dice)
    else:
        card, event = score(card, seat, action.box, state.joker)
    after = state.but(cards=replaced(state.cards, seat, card))
    if not state.same_dice:
        return Step(after, [event])
    # One seat's dice are those that a slower seat has yet to roll.
    secret = SecretRolled if isinstance(event, Rolled) else SecretScored
    return Step(after, [secret(*astuple(event))], action_audience=[seat])


def roll(
    card: Card, seat: int, keep: Sequence[int], chance: Chance, *, same_dice: bool = False
) -> tuple[Card, Rolled]:
    if card.rolls == ROLLS_PER_TURN:
        raise IllegalAction("You have had all three rolls of this turn. Choose a box.")
    if keep and not card.dice:
        raise IllegalAction("There are no dice to keep before the first roll of a turn.")
    fresh = chance.draw(f"roll/{0 if same_dice else seat}/{card.turn}/{card.rolls}").dice(5)
    dice = tuple(card.dice[i] if card.dice and i in keep else fresh[i] for i in range(5))
    rolled = Rolled(seat, card.turn, card.rolls, dice, tuple(keep))
    return card.but(dice=dice, rolls=card.rolls + 1), rolled


def score(card: Card, seat: int, box: Box, rule: Joker) -> tuple[Card, Scored]:
    if not card.dice:
        raise IllegalAction("Roll the dice before you choose a box.")
    if card.boxes[box] is not None:
        raise IllegalAction("The box {box} is already filled.", box=box)
    allowed = choices(rule, card.boxes, card.dice)
    if box not in allowed:
        raise IllegalAction(
            "Under the forced joker rule these dice go in {boxes}.", boxes=" or ".join(allowed)
        )
    upper_bonus, bonus = bonuses(card, box, allowed[box])
    after = Card({**card.boxes, box: allowed[box]}, card.yahtzee_bonus + bonus)
    return after, Scored(seat, card.turn, box, allowed[box], upper_bonus, bonus, after.total)


def view(state: State, seat: int | None) -> View:
    return View(
        tuple(
            card_view(BLANK if state.hides(owner, seat) else card, card.turn)
            for owner, card in enumerate(state.cards)
        )
    )


def card_view(card: Card, filled: int) -> CardView:
    return CardView(
        boxes={box: card.boxes[box] for box in BOXES},
        upper_sub_total=card.upper_sub_total,
        upper_bonus=card.upper_bonus,
        yahtzee_bonus=card.yahtzee_bonus,
        total=card.total,
        dice=card.dice,
        rolls=card.rolls,
        filled=filled,
    )


def disguise(state: State, viewer: int | None, chance: Chance) -> State:
    draw = chance.draw("disguise")
    cards = (
        any_card(card.turn, draw) if state.hides(seat, viewer) else card
        for seat, card in enumerate(state.cards)
    )
    return state.but(cards=tuple(cards))


def any_card(filled: int, draw: Draw) -> Card:
    """A card of which nothing is known but how many boxes are filled."""
    boxes = BLANK.boxes | {box: points(box, draw.dice(5)) for box in draw.shuffled(BOXES)[:filled]}
    rolls = draw.below(ROLLS_PER_TURN + 1) if filled < len(BOXES) else 0
    bonus = YAHTZEE_BONUS * draw.below(2) if filled > 1 else 0
    return Card(boxes, bonus, draw.dice(5) if rolls else None, rolls)


def outcome(state: State) -> Outcome:
    full = [seat for seat, card in enumerate(state.cards) if card.full]
    return Outcome(
        scores=[card.total for card in state.cards], high_scorers=[] if state.same_dice else full
    )


GAME = Game(
    kind="yahtzee",
    name="Yahtzee",
    summary=(
        "Roll five dice up to three times, keeping those you like, then fill one box of your card. "
        "63 or more in the upper section earns 35. Everyone plays at their own pace, and when all "
        "13 boxes are full the highest total wins."
    ),
    seats=range(1, 7),
    options=YahtzeeOptions,
    state=State,
    actions=[Roll, Score],
    events=[Rolled, Scored],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=outcome,
    # A third seat could be an accomplice, who plays ahead and tells the dice.
    rankable_with=lambda options, seats: seats == 2 or not options.same_dice,
    high_scores=True,
    shares_draws=lambda options: options.same_dice,
    reveal=lambda state: state.but(same_dice=False),
    disguise=disguise,
    playthrough="1341ad02a720ba2b",
)
