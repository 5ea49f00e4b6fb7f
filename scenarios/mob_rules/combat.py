"""The combat phase: grabs and scuffles (MR-12, MR-13, MR-B6) and shots (MR-B5)."""

from math import dist

from hueandcry.agents import civilians_between
from hueandcry.model import MOST_OPTIONS, Answer, Decision, Mark, Option, Play, die_beats

from .searching import offer_reveal, reveal
from .state import CIVILIAN, HIDER, PURSUER, Hunt


def fight(hunt: Hunt, row: int) -> Play[None]:
    """One figure's attack, if there is anyone for it to attack."""
    offers = _grabs(hunt, row) if hunt.pinned(row) else _grabs(hunt, row) + _shots(hunt, row)
    if not offers:
        return
    holding = row in hunt.scuffles
    offers.append(Option(Answer("pass"), "Let go" if holding else "Hold back"))
    rule, prompt = "MR-13" if holding else "MR-12", f"Does {hunt.called(row)} attack?"
    side, offers = hunt.side_of(row), offers[-MOST_OPTIONS:]
    answer = yield Decision(side, "attack", rule, prompt, row, offers=offers)
    if answer.action == "shoot":
        _shoot(hunt, row, int(answer.target or 0))
    elif answer.action == "grab":
        yield from _grab(hunt, row, int(answer.target or 0))
    elif holding:
        held = hunt.scuffles.pop(row)
        hunt.restate(row)
        hunt.restate(held)
        hunt.game.log("MR-13", f"{hunt.called(row)} lets go of {hunt.called(held)}.", row, held)


def _enemies(hunt: Hunt, row: int) -> list[int]:
    if hunt.side_of(row) == PURSUER:
        return hunt.revealed
    targets = hunt.targets if hunt.game.turn >= hunt.settings.target_exposed else []
    return [other for other in (*hunt.layout.pursuers, *targets) if hunt.on_table(other)]


def _grabs(hunt: Hunt, row: int) -> list[Option]:
    figures = hunt.game.figures
    if row in hunt.scuffles:
        near = [hunt.scuffles[row]]
    elif hunt.pinned(row):
        near = [attacker for attacker, held in hunt.scuffles.items() if held == row]
    else:
        within = 2 * figures.radius.item(row) + hunt.reach
        close = (hunt.gaps_from(hunt.at(row)) <= within).nonzero()[0].tolist()
        enemies, seizes = _enemies(hunt, row), hunt.side_of(row) == PURSUER
        near = [
            it
            for it in close
            if (it in enemies or (seizes and figures.kind.item(it) == CIVILIAN))
            and hunt.on_table(it)
        ]
    if not near:
        return []
    verb = "Grab" if hunt.side_of(row) == PURSUER else "Strike"
    odds = {it: die_beats(_melee(hunt, row, it) - hunt.profile(it).melee) for it in near}
    return [Option(Answer("grab", target=it), f"{verb} {hunt.called(it)}", odds[it]) for it in near]


def _melee(hunt: Hunt, attacker: int, defender: int) -> int:
    """MR-B6: an attacker's Melee, with help from each friend who has hold of the defender."""
    helpers = sum(held == defender and it != attacker for it, held in hunt.scuffles.items())
    return hunt.profile(attacker).melee + hunt.settings.melee_help * helpers


def _grab(hunt: Hunt, attacker: int, defender: int) -> Play[None]:
    game, by_pursuer = hunt.game, hunt.side_of(attacker) == PURSUER
    dice = game.dice.roll(2)
    attack = dice[0] + _melee(hunt, attacker, defender)
    defence = dice[1] + hunt.profile(defender).melee
    verb = "grabs" if by_pursuer else "strikes"
    text = f"{hunt.called(attacker)} {verb} at {hunt.mentioned(defender)}"
    text += f": {attack} against {defence}"
    marks = [Mark("clash", attacker, defender, tone="danger")]
    hunt.tally["grabs"] += by_pursuer
    if attack <= defence:
        if hunt.scuffles.get(defender) != attacker:
            hunt.scuffles[attacker] = defender
        hunt.restate(attacker)
        hunt.restate(defender)
        game.log(
            "MR-13", f"{text}, and fails. They scuffle.", attacker, defender, dice, marks=marks
        )
    else:
        rule = "MR-12" if by_pursuer else "MR-B6"
        game.log(rule, f"{text}, and wins.", attacker, defender, dice, marks=marks)
    _scare(hunt, "MR-14", "The struggle", defender)
    game.motion.beat()
    if attack <= defence:
        if by_pursuer:
            yield from offer_reveal(hunt, "attacked")
    elif by_pursuer:
        _arrest(hunt, attacker, defender)
    else:
        hunt.part(defender)
        _hit(hunt, attacker, defender)


def _arrest(hunt: Hunt, pursuer: int, held: int) -> None:
    """MR-12: a successful grab shows whom it caught."""
    if held in hunt.secrets.disguised:
        hunt.tally["revealed by grab"] += 1
        reveal(hunt, "MR-12", f"{hunt.called(held)} turns out to be a hider!", held)
    if held in hunt.revealed:
        hunt.game.log("MR-12", f"{hunt.called(held)} is captured.", pursuer, held, moment="Capture")
        hunt.remove(held, "captured")
        return
    hunt.cleared |= {held}
    hunt.tally["false arrests"] += 1
    hunt.part(held)
    hunt.restate(held)
    if kept := hunt.settings.bystanders == "held":
        hunt.remove(held, "held")
    text = f"{hunt.called(held)} is a bystander, and is {'taken away' if kept else 'let go'}."
    hunt.game.log("MR-12", text, pursuer, held, moment="False arrest")


def _line_of_fire(hunt: Hunt, shooter: int, enemy: int) -> tuple[int, int] | None:
    """What range and haste take from a shot, and the cover against it; None with no line."""
    end = hunt.place_of(enemy)
    if (between := civilians_between(hunt.game.figures[shooter], end)) < 0:
        return None
    far, cover = hunt.settings.shot_modifiers(dist(hunt.at(shooter), end) / hunt.inch, between)
    far += hunt.settings.moving_fire * (shooter in hunt.advanced)
    return far, cover + hunt.settings.car_cover * (enemy in hunt.aboard)


def _shots(hunt: Hunt, row: int) -> list[Option]:
    offers = []
    for enemy in _enemies(hunt, row):
        if hunt.pinned(enemy) and not hunt.settings.fire_into_scuffles:
            continue
        if line := _line_of_fire(hunt, row, enemy):
            label, odds = f"Shoot at {hunt.called(enemy)}", _odds_to_hit(hunt, row, enemy, line)
            offers.append(Option(Answer("shoot", target=enemy), label, odds))
    return offers


def _odds_to_hit(hunt: Hunt, shooter: int, enemy: int, line: tuple[int, int]) -> float:
    return die_beats(hunt.profile(shooter).shooting - hunt.profile(enemy).defence - sum(line))


def _shoot(hunt: Hunt, shooter: int, enemy: int) -> None:
    game, line = hunt.game, _line_of_fire(hunt, shooter, enemy)
    assert line
    (far, cover), dice = line, game.dice.roll(2)
    attack = dice[0] + hunt.profile(shooter).shooting - far
    defence = dice[1] + hunt.profile(enemy).defence + cover
    covered = f" through {cover} cover" if cover else ""
    outcome = "a hit" if attack > defence else "a miss"
    if not _odds_to_hit(hunt, shooter, enemy, line):
        outcome += ". It could not have hit, but the crowd hears it"
    text = f"{hunt.called(shooter)} fires{covered} at {hunt.mentioned(enemy)}"
    end = hunt.place_of(enemy)
    marks = [Mark("arrow", shooter, end, tone="danger")]
    text += f": {attack} against {defence}, {outcome}."
    game.log("MR-B5", text, shooter, enemy, dice, at=end, marks=marks, cover=cover)
    hunt.tally["shots"] += 1
    hunt.shots.append(hunt.at(shooter))
    _scare(hunt, "MR-15", "The gunfire", shooter)
    game.motion.beat()
    if attack > defence:
        _hit(hunt, shooter, enemy)


def _hit(hunt: Hunt, attacker: int, victim: int) -> None:
    """MR-B5: a hit kills or wounds."""
    die, name, at = hunt.game.dice.d(6), hunt.called(victim), hunt.place_of(victim)
    hunt.wounds[victim] += 1
    if die >= hunt.settings.kill_on or hunt.wounds[victim] >= hunt.settings.wounds:
        moment = "Hider down" if hunt.side_of(victim) == HIDER else "Casualty"
        text = f"{name} goes down" + " with one wound too many" * (die < hunt.settings.kill_on)
        hunt.game.log("MR-B5", f"{text}.", attacker, victim, [die], at=at, moment=moment)
        hunt.remove(victim, "down")
        hunt.game.figures.xy[victim] = at
        return
    hunt.game.log("MR-B5", f"{name} is wounded.", attacker, victim, [die], at=at)
    if victim not in hunt.aboard:
        hunt.restate(victim)


def _scare(hunt: Hunt, rule: str, cause: str, row: int) -> None:
    """MR-14 and MR-15: there will be a panic next turn. Further causes add nothing to it."""
    if not hunt.scares:
        hunt.tally["panics"] += 1
        radius = max(hunt.settings.panic_move, hunt.settings.fright_reach) * hunt.inch
        marks = [Mark("ripple", hunt.at(row), radius=radius, tone="warning")]
        hunt.game.log(rule, f"{cause} will set off a panic.", at=hunt.at(row), marks=marks)
    hunt.scares.append(hunt.at(row))
    hunt.alert = True
