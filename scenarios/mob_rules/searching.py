"""How a hider comes to light: by choice (MR-9), by a Scan (MR-11) or in the act (MR-16)."""

from functools import lru_cache

from hueandcry.agents import civilians_in
from hueandcry.model import Answer, Decision, Json, Mark, Option, Play

from .state import HIDER, PURSUER, Hunt

_WAIT = (
    Option(Answer("pass"), "Not now"),
    Option(Answer("hold", value="phase"), "Not in this phase"),
    Option(Answer("hold", value="turn"), "Not in this turn"),
)


def offer_reveal(hunt: Hunt, moment: str) -> Play[list[int]]:
    """MR-9: let the Hider unmask figures. `moment` is "first", "between" or "attacked"."""
    unmasked: list[int] = []
    while not hunt.over and (moment == "attacked" or not hunt.holding):
        rows = [row for row in hunt.secrets.disguised if hunt.on_table(row)]
        if not rows:
            break
        offers = [_unmasking(row, hunt.called(row)) for row in rows]
        limits = {"phase": hunt.phase, "moment": moment}
        answer = yield Decision(
            HIDER, "reveal", "MR-9", "Unmask anyone?", limits=limits, offers=(*_WAIT, *offers)
        )
        if answer.target is None:
            hunt.holding = answer.value or hunt.holding
            break
        unmasked.append(row := int(answer.target))
        hunt.tally["revealed by choice"] += 1
        reveal(hunt, "MR-9", f"{hunt.called(row)} drops the disguise: a hider!", row)
    return unmasked


@lru_cache(maxsize=256)
def _unmasking(row: int, name: str) -> Option:
    return Option(Answer("reveal", target=row), f"Unmask {name}")


def reveal(hunt: Hunt, rule: str, text: str, row: int) -> None:
    """Unmask a figure and tell everyone."""
    hunt.unmask(row)
    marks = [Mark("ripple", row, radius=3 * hunt.inch, tone=HIDER)]
    hunt.game.log(rule, text, row, moment="Unmasked", marks=marks, unmasked=True)


def scan(hunt: Hunt, pursuer: int) -> Play[None]:
    """MR-11 and MR-B4: a pursuer may scan a circle."""
    game, name = hunt.game, hunt.called(pursuer)
    answer = yield Decision(PURSUER, "scan", "MR-11", f"Does {name} scan?", pursuer)
    if answer.action != "scan" or (centre := answer.point) is None:
        return
    radius, people = hunt.settings.scan_circle / 2 * hunt.inch, civilians_in(game)
    inside = people[hunt.gaps_from(centre)[people] <= radius].tolist()
    between, needs, die = game.figures[pursuer].scan(centre, radius)
    found = [row for row in hunt.secrets.disguised if row in inside and die <= needs]
    hunt.scanned.add(pursuer)
    hunt.tally["scans"] += 1
    past = f" past {between} other{'s' * (between > 1)}" if between else ""
    outcome = f"rolls {die}" if found else "picks out nobody"
    whom = "one person" if len(inside) == 1 else f"{len(inside)} people"
    text = f"{name} scans {whom}{past}, needing {needs} or less, and {outcome}."
    line = Mark("line", pursuer, centre, tone=PURSUER)
    marks = [line, Mark("disc", centre, radius=radius, tone=PURSUER)]
    told: Json = {"inside": tuple(inside), "needs": needs, "found": tuple(found)}
    game.log("MR-11", text, pursuer, dice=[die] if found else [], at=centre, marks=marks, **told)
    if not found and any(row in inside for row in hunt.secrets.disguised):
        opening = "A close call: the" if die == needs + 1 and needs > 0 else "The"
        text = f"{opening} hidden die was {die}, with a hider in the circle."
        game.log("MR-B4", text, pursuer, dice=[die], at=centre, seen_by=(HIDER,))
    for row in found:
        hunt.tally["revealed by scan"] += 1
        reveal(hunt, "MR-B4", f"The scan shows that {hunt.called(row)} is a hider!", row)
    game.motion.beat(0.8)


def notice(hunt: Hunt, hider: int) -> None:
    """MR-16: each Alert pursuer near enough to see a disguised figure's deed tests Command."""
    game = hunt.game
    for pursuer in hunt.layout.pursuers:
        if not (hunt.alert and hunt.on_table(pursuer) and hider in hunt.secrets.disguised):
            continue
        if not (look := game.figures[pursuer].notice(game.figures[hider])):
            continue
        _, needs, die = look
        test = f"{hunt.called(pursuer)}, needing {needs} or less, rolls {die} and"
        if die > needs:
            game.log("MR-16", f"{test} notices nothing.", pursuer, hider, [die], seen_by=(HIDER,))
            continue
        game.log("MR-16", f"{test} sees what is going on.", pursuer, hider, [die])
        hunt.tally["revealed in the act"] += 1
        reveal(hunt, "MR-16", f"{hunt.called(hider)} is caught in the act: a hider!", hider)
