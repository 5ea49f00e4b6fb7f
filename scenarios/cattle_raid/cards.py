"""Action cards and Totem cards (CR-B1, CR-B2), and confusion (CR-B9)."""

from functools import lru_cache
from itertools import combinations

from hueandcry.model import Answer, Decision, Option, Pick, Play, counted

from .settings import RUSTLERS, SIDES, Cards
from .state import TOTEMS, Column, Raid

DECK = (1, 2, 3, 4, 5, 6, 7)
HAND = 3
TOTEM_GIVES = {
    "action": "one more action",
    "dice": "more dice on the next roll",
    "distance": "a longer next move",
    "initiative": "take the initiative",
}


def actions_on(card: int, cards: Cards) -> dict[str, int]:
    """How many actions of each sort a card gives."""
    index = card - 1
    return {
        "move": cards.moves[index],
        "shoot": cards.shots[index],
        "influence": cards.influence[index],
    }


def describe(card: int, cards: Cards) -> str:
    """A card in words: "2 (2 move, 1 shoot)"."""
    return _deck(cards)[0][card].label


@lru_cache(maxsize=16)
def _deck(cards: Cards) -> tuple[dict[int, Option], tuple[Option, ...]]:
    """The option of showing each card, and of taking each hand."""
    singles, faces = {}, {}
    for card in DECK:
        gives = ", ".join(f"{n} {sort}" for sort, n in actions_on(card, cards).items() if n)
        face = faces[card] = Pick(str(card), note=gives or "nothing")
        singles[card] = Option(Answer("card", value=card), f"{card} ({face.note})", picks=(face,))
    hands = tuple(
        Option(
            Answer("hand", value=hand),
            " + ".join(singles[card].label for card in hand),
            picks=tuple(faces[card] for card in hand),
        )
        for hand in combinations(DECK, HAND)
    )
    return singles, hands


def draw(raid: Raid, side: str, rule: str, count: int) -> None:
    """CR-B2: Totem cards, which only their owner sees."""
    if dice := raid.game.dice.roll(count, len(TOTEMS)):
        drawn = [TOTEMS[face - 1] for face in dice]
        raid.columns[side].totems += drawn
        cards = "a Totem card" if count == 1 else f"{count} Totem cards"
        text = f"The {side.title()} draw {cards}: {', '.join(drawn)}."
        raid.game.log(rule, text, dice=dice, seen_by=(side,))


def draw_for_the_turn(raid: Raid) -> None:
    """CR-B1. The draw for turn 1 comes before the table is set (CR-1)."""
    for side in SIDES:
        draw(raid, side, "CR-B1", raid.settings.totems.each_turn)


def play_totem(raid: Raid, column: Column, totem: str) -> None:
    """CR-B2."""
    column.totems.remove(totem)
    if totem == "initiative":
        raid.initiative = column.side
    elif totem == "action":
        column.actions["any"] += 1
    else:
        column.boosts.append(totem)
    raid.game.log("CR-B2", f"The {column.side.title()} play a Totem card: {totem}.", totem=totem)


def choose_discards(raid: Raid, rule: str, count: int) -> Play[None]:
    """CR-4, CR-17: the Rustlers put the Totem cards that they will give up first in their hand."""
    totems = raid.columns[RUSTLERS].totems
    choices = sorted(set(combinations(sorted(totems), count)))
    if len(choices) > 1:
        faces = {totem: Pick(totem.capitalize(), note=TOTEM_GIVES[totem]) for totem in totems}
        offers = [
            Option(
                Answer("discard", value=cards),
                f"Give up {' and '.join(cards)}",
                picks=[faces[totem] for totem in cards],
            )
            for cards in choices
        ]
        oldest = Answer("discard", value=tuple(sorted(totems[:count])))
        prompt = f"Give up {counted(count, 'Totem card')}. Which?"
        answer = yield Decision(RUSTLERS, "discard", rule, prompt, offers=offers, default=oldest)
        for totem in answer.value:
            totems.remove(totem)
        totems[:0] = answer.value


def take_hands(raid: Raid) -> Play[None]:
    """CR-B1: three cards each, chosen in secret, or by lot in a confused turn (CR-27, CR-B9)."""
    game = raid.game
    for side, column in raid.columns.items():
        if raid.confused:
            deck = list(DECK)
            column.hand = sorted(deck.pop(game.dice.d(len(deck)) - 1) for _ in range(HAND))
            text = "The confused {} are dealt cards {}, {} and {}."
            game.log("CR-B9", text.format(side.title(), *column.hand), seen_by=(side,))
        else:
            hands = _deck(raid.settings.cards)[1]
            prompt = "Take three action cards for this turn."
            answer = yield Decision(side, "hand", "CR-B1", prompt, offers=hands)
            column.hand = sorted(map(int, answer.value))


def show(raid: Raid) -> Play[list[Column]]:
    """CR-B1: both sides pick a card and reveal them together. Returns who acts first and second."""
    singles, picked = _deck(raid.settings.cards)[0], {}
    for side, column in raid.columns.items():
        picked[side] = column.hand[0]
        if len(column.hand) > 1:
            prompt = f"Which card for phase {raid.phase}? The higher one acts first."
            offers = [singles[card] for card in column.hand]
            answer = yield Decision(side, "card", "CR-B1", prompt, offers=offers)
            picked[side] = int(answer.value)
    for side, column in raid.columns.items():
        column.card = picked[side]
        column.hand.remove(picked[side])
        for group in column.groups:
            group.acted = False
    order = sorted(SIDES, key=lambda side: (picked[side], side == raid.initiative), reverse=True)
    first, second = (f"{side.title()} {singles[picked[side]].label}" for side in order)
    raid.game.log("CR-B1", f"Phase {raid.phase}: {first}, then {second}.", cards=picked)
    return [raid.columns[side] for side in order]


def put_away(raid: Raid) -> None:
    """CR-27: no action card outlasts its turn."""
    raid.phase = 0
    for column in raid.columns.values():
        column.hand, column.card = [], None
