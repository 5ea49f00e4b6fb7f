"""How a hider comes to light: by choice (MR-9), by a Scan (MR-11) or in the act (MR-16)."""

from functools import lru_cache

from hueandcry.agents import civilians_in
from hueandcry.model import Answer, Decision, Figure, Ints, Json, Mark, Option, Play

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
    also = " Wherever he aims, he also sweeps everyone in view." * hunt.settings.scan_sweeps
    answer = yield Decision(PURSUER, "scan", "MR-11", f"Does {name} scan?{also}", pursuer)
    if answer.action != "scan" or (centre := answer.point) is None:
        return
    radius, people = hunt.settings.scan_circle / 2 * hunt.inch, civilians_in(game)
    inside = people[hunt.gaps_from(centre)[people] <= radius].tolist()
    between, needs, die = game.figures[pursuer].scan(centre, radius)
    swept = _swept(hunt, pursuer, people, radius)
    swept = {row: most for row, most in swept.items() if row not in inside or most > needs}
    each = dict.fromkeys(inside, needs) | swept
    tested = {row: each[row] for row in hunt.secrets.disguised if row in each}
    found = [row for row, most in tested.items() if die <= most]
    hunt.scanned.add(pursuer)
    hunt.tally["scans"] += 1
    past = f" past {between} other{'s' * (between > 1)}" if between else ""
    outcome = f"rolls {die}" if found else "picks out nobody"
    whom = "one person" if len(inside) == 1 else f"{len(inside)} people"
    more = f" sweeps {len(swept)} more in view," if swept else ""
    text = f"{name} scans {whom}{past}, needing {needs} or less,{more} and {outcome}."
    marks = [Mark("line", pursuer, centre, tone=PURSUER)]
    marks += [Mark("disc", centre, radius=radius, tone=PURSUER)]
    marks += [Mark("ring", row, radius=1.5 * hunt.layout.base, tone=PURSUER) for row in swept]
    told: Json = {"inside": tuple(inside), "needs": needs, "found": tuple(found)}
    told["swept"] = tuple(swept.items())
    game.log("MR-11", text, pursuer, dice=[die] if found else [], at=centre, marks=marks, **told)
    if tested and not found:
        opening = "A close call: the" if 1 < die == max(tested.values()) + 1 else "The"
        where = "open to the sweep" if swept.keys() & tested else "in the circle"
        text = f"{opening} hidden die was {die}, with a hider {where}."
        game.log("MR-B4", text, pursuer, dice=[die], at=centre, seen_by=(HIDER,))
    for row in found:
        hunt.tally["revealed by scan"] += 1
        how = f"sweep, which needed {swept[row]} or less for him," if row in swept else "scan"
        reveal(hunt, "MR-B4", f"The {how} shows that {hunt.called(row)} is a hider!", row)
    game.motion.beat(0.8)


def _swept(hunt: Hunt, pursuer: int, people: Ints, radius: float) -> dict[int, int]:
    """MR-B4, MR-11: what a sweep needs for each of the `people` against whom it has a chance."""
    if not hunt.settings.scan_sweeps:
        return {}
    figure, crowd = hunt.game.figures[pursuer], hunt.game.figures.xy.take(people, 0)
    shape = figure.radius, radius, hunt.settings.scan_spread(radius)
    counts = hunt.game.terrain.sight.between(figure.xy, crowd, crowd, *shape).tolist()
    needs = {count: figure.needs(count) if count >= 0 else 0 for count in set(counts)}
    each = {row: needs[n] for row, n in zip(people.tolist(), counts, strict=True) if needs[n] > 0}
    if type(figure).sees is Figure.sees:  # the lines of sight are known already
        return each
    return {row: most for row, most in each.items() if figure.sees(hunt.game.figures[row])}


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
