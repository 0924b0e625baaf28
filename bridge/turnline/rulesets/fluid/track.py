"""The fluid round as the table sees it: the list, why it stands so, and the odds of a dispute."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from turnline import Board, Card, Lane, Outlook, Section, Track, listing, numbers, plural, secret, t, who
from turnline.orders.parts import CardState

from . import disputes, odds
from .declaring import actions_taken
from .state import OUTCOMES, Declaration, GameScene, order


def build_track(scene: GameScene) -> Track:
    game = scene.game
    queue, reasons = order(game), _reasons(scene)
    seen = Counter(one.link for one in game.by_key().values() if one.link and not scene.is_hidden(one.actor))
    cards = [
        _card(scene, one, "done", t("Resolved, so it stays where it is."), seen) for one in game.resolved
    ]
    declared = {one.actor for one in game.resolved}
    for number, block in enumerate(queue):
        for one in block:
            why = reasons[one.key]
            if one.actor in declared:
                why += t("It follows their earlier action.") + " "
            state: CardState = "active" if game.handed and not number else "waiting"
            cards.append(
                _card(scene, one, state, why + t("Where no roll applies, the GM’s list decides."), seen)
            )
            declared.add(one.actor)
    heading = t("Round {number}", number=game.number)
    boards = [
        Board(
            t("This round"), [Section(t("Results"), _results(scene)), Section(t("So far"), _tallies(scene))]
        )
    ]
    waiting = t("Declare what you do; the GM resolves the list from the top.")
    return Track([Lane(game.number, heading, cards, now=True)], heading, game.number, boards, waiting=waiting)


def _card(scene: GameScene, one: Declaration, state: CardState, why: str, seen: Counter[str]) -> Card:
    """`seen` counts each team's visible cards: a team of one would give away its hidden members."""
    notes, link = list(_notes(scene, one, resolved=state == "done")), one.link
    if link:
        alone = seen[link] == 1 and not scene.is_hidden(one.actor)
        notes.append(secret(t("team")) if alone else t("team"))
        link = "" if alone else link
    return Card(one.key, one.actor, one.label, state, tuple(notes), why, link=link)


def _notes(scene: GameScene, one: Declaration, *, resolved: bool) -> Iterator[str]:
    if one.outcome != "normal":
        yield OUTCOMES[one.outcome]
    if one.locked and not resolved:
        yield t("locked")
    details = [t("moves {movement}", movement=one.movement)] if one.movement else []
    if one.target:
        gone = one.target not in scene or scene[one.target].out
        if gone and not resolved:
            details.append(t("at {name}, who is out", name=who(one.target)))
        else:
            details.append(t("at {name}", name=who(one.target)))
    yield from (secret(text, of=one.actor) for text in [t("secret"), *details]) if one.secret else details


def _reasons(scene: GameScene) -> dict[str, str]:
    """What the results say of each declaration. One with a hidden rival is for the GM alone."""
    known = scene.game.by_key()
    reasons: dict[str, str] = defaultdict(str)
    for result in scene.game.results:
        if result.struck:
            continue
        first, second = known[result.first], known[result.second]
        before = t("Before {title}: {reason}.", title=second.title, reason=result.reason)
        after = t("After {title}: {reason}.", title=first.title, reason=result.reason)
        for one, text, other in ((first, before, second), (second, after, first)):
            reasons[one.key] += secret(f"{text} ") if scene.is_hidden(other.actor) else f"{text} "
    return reasons


def _results(scene: GameScene) -> list[str]:
    known = scene.game.by_key()
    lines = []
    for one in scene.game.results:
        line = f"{one.wording(known)}: {one.reason}"
        lines.append(t("{line} (struck out)", line=line) if one.struck else line)
    return lines


def _tallies(scene: GameScene) -> list[str]:
    """Actions are counted and movement is kept, but neither is enforced (F11, RF7)."""
    moved: Counter[str] = Counter()
    for one in scene.game.by_key().values():
        moved[one.actor] += 0 if one.secret else one.movement
    return [
        f"{who(id)}: {plural(count, 'action')}{_movement_left(scene, id, moved[id])}"
        for id, count in actions_taken(scene.game).items()
    ]


def _movement_left(scene: GameScene, id: str, moved: int) -> str:
    allowance = scene.peek(id, "movement")
    if allowance is None:
        return ", " + t("moves {movement}", movement=moved) if moved else ""
    left = int(allowance) - moved
    if left < 0:
        return numbers(id, ", " + t("moves {left} too far", left=-left))
    return numbers(id, ", " + t("{left} of {allowance} movement left", left=left, allowance=allowance))


def build_outlook(scene: GameScene, actor: str | None) -> Outlook | None:
    game = scene.game
    if game.dispute and (tied := next((tier for tier in game.dispute.tiers if len(tier) > 1), None)):
        return Outlook(_odds(scene, tied))
    queue = [one for block in order(game) for one in block]
    own = [number for number, one in enumerate(queue) if one.actor == actor]
    if not own:
        return Outlook(t("Next: {title}.", title=queue[0].title)) if queue else None
    ahead = [one for one in queue[: own[-1]] if not scene.is_hidden(one.actor)]
    title = queue[own[-1]].title
    if ahead:
        text = t("{title} would come after {other}.", title=title, other=ahead[-1].title)
    else:
        text = t("{title} would come first.", title=title)
    return Outlook(text, actor, game.number)


def _odds(scene: GameScene, tied: list[str]) -> str:
    rollers = list(disputes.rollers(scene, tied).values())
    dice = [disputes.agility(scene, id) for id in rollers]
    plain = t("The highest roll goes first, and ties are rerolled.")
    chances = odds.chances(dice)
    if chances is None:
        return plain
    sides = zip(rollers, dice, chances, strict=True)
    each = [f"{who(id)} ({die}) " + t("{number}%", number=f"{100 * chance:.0f}") for id, die, chance in sides]
    text = t("Odds of going first: {items}.", items=listing(each))
    for id in rollers:
        text = numbers(id, text, plain)
    return text
