"""Disputes over order: calling a roll, rerolling ties, and recording who goes first."""

from itertools import combinations, groupby

from turnline import Answer, Dice, Gist, Move, Prompt, Refusal, listing, secret, t

from .declaring import unresolved
from .state import (
    MANIFEST,
    Declaration,
    Dispute,
    GameScene,
    Result,
    blocks,
    chain,
    describe_chain,
    requirements,
)

PICK = "pick_winner"
ROLLING = t("A roll that has been called comes first.")


def agility(scene: GameScene, id: str) -> Dice:
    return Dice.parse(str(scene.peek(id, "agility_die")))


def rollers(scene: GameScene, keys: list[str]) -> dict[str, str]:
    """Who rolls for each declaration: in a team, whoever has the lowest die (RF8)."""
    game = scene.game
    known, teams = game.by_key(), blocks(game)

    def strength(id: str) -> int:
        possible = agility(scene, id).possible
        return possible[0] + possible[-1]

    return {key: min((one.actor for one in teams[known[key].block]), key=strength) for key in keys}


def _opposed(scene: GameScene, keys: list[str]) -> list[Declaration]:
    """One declaration for each side, provided that something between them is still open (RF4)."""
    sides = list({one.block: one for one in (unresolved(scene, key) for key in keys)}.values())
    if len(sides) < 2:
        raise Refusal(t("A dispute needs two sides, and linked actions are one."), "RF8")
    leaving = requirements(scene.game)
    pairs = combinations((one.block for one in sides), 2)
    chains = [chain(leaving, a, b) or chain(leaving, b, a) for a, b in pairs]
    if all(chains):
        steps = {(a.key, b.key): (a, b) for steps in chains for a, b in steps}
        raise Refusal(
            t("That is settled already: {results}.", results=describe_chain(list(steps.values()))), "RF4"
        )
    return sides


def dispute(scene: GameScene, move: Move) -> None:
    """Locks the declarations. The dice come in `roll`, so nobody sees one while they can still back out."""
    game = scene.game
    sides = _opposed(scene, move["cards"])
    keys = [one.key for one in sides]
    if any({one.first, one.second} == set(keys) for one in game.results):
        raise Refusal(t("These two have been rolled for already. Delete that result to roll again."), "RF2")
    disputed = {one.block for one in sides}
    for one in game.listed:
        one.locked = one.locked or one.block in disputed
    game.dispute, scene.binding = Dispute([keys]), True
    scene.say(t("The GM calls a roll between {items}.", items=listing([one.title for one in sides])))
    scene.label = t("the dispute")


def roll(scene: GameScene) -> bool:
    """One throw for all who are tied, each only for the places that they share (F5, RF5)."""
    called = scene.game.dispute
    if called is None:
        return False
    tied = [key for tier in called.tiers if len(tier) > 1 for key in tier]
    if scene.prompts(PICK):
        return False
    if not tied:
        _record(scene, called)
    elif called.ties >= MANIFEST["most_ties"]:
        _ask_gm(scene, called)
    else:
        _throw(scene, called, tied)
    return True


def _throw(scene: GameScene, called: Dispute, tied: list[str]) -> None:
    known = scene.game.by_key()
    silent = any(scene.is_hidden(known[key].actor) for tier in called.tiers for key in tier)
    wanted = [(id, agility(scene, id), t("Physical Agility")) for id in rollers(scene, tied).values()]
    thrown = dict(zip(tied, scene.roll_all(wanted, secretly=silent), strict=True))
    for key, value in thrown.items():
        called.rolls.setdefault(key, []).append(value)
    ranked = (sorted(tier, key=lambda key: -thrown.get(key, 0)) for tier in called.tiers)
    called.tiers = [list(same) for tier in ranked for _, same in groupby(tier, thrown.get)]
    again = [tier for tier in called.tiers if len(tier) > 1]
    called.ties += bool(again)
    for tier in again:
        text = t("{items} are tied.", items=listing([known[key].title for key in tier]))
        scene.say(secret(text) if silent else text, "roll")


def _ask_gm(scene: GameScene, called: Dispute) -> None:
    known = scene.game.by_key()
    tier = next(tier for tier in called.tiers if len(tier) > 1)
    answers = [Answer(key, known[key].title) for key in tier]
    scene.ask(
        PICK,
        None,
        t("The dice have tied {ties} times. Which goes first?", ties=called.ties),
        answers,
        tier[0],
    )


def pick(scene: GameScene, prompt: Prompt, move: Move) -> None:
    called, winner = scene.game.dispute, move["choice"]
    assert called is not None
    parts = (
        ([key for key in tier if key == winner], [k for k in tier if k != winner]) for tier in called.tiers
    )
    called.tiers = [part for pair in parts for part in pair if part]


def _record(scene: GameScene, called: Dispute) -> None:
    """Every pair from the top down, but for those that earlier results decide the other way (RF5)."""
    game = scene.game
    known, ranking = game.by_key(), [tier[0] for tier in called.tiers]
    game.dispute = None
    for first, second in combinations((known[key] for key in ranking), 2):
        if steps := chain(requirements(game), second.block, first.block):
            scene.say(t("An earlier result stands: {results}.", results=describe_chain(steps)))
        elif not any((r.first, r.second, r.struck) == (first.key, second.key, False) for r in game.results):
            _add_result(scene, first, second, _reason(scene, called, first, second))


def _reason(scene: GameScene, called: Dispute, first: Declaration, second: Declaration) -> str:
    throws = zip(called.rolls.get(first.key, ()), called.rolls.get(second.key, ()), strict=False)
    for ties, (high, low) in enumerate(throws):
        if high != low:
            if ties:
                wording = t("{high} beats {low} on a reroll", high=high, low=low)
            else:
                wording = t("{high} beats {low}", high=high, low=low)
            for id in rollers(scene, [first.key, second.key]).values():
                wording = scene.result(id, wording, t("the higher roll"))
            return wording
    return t("the GM’s call")


def _add_result(scene: GameScene, first: Declaration, second: Declaration, reason: str) -> None:
    scene.game.results.append(Result(scene.new_key(), first.key, second.key, reason))
    gist = Gist(involved=(first.actor, second.actor))
    scene.say(
        t("{title} goes before {other}: {reason}.", title=first.title, other=second.title, reason=reason),
        gist=gist,
    )


def name_winner(scene: GameScene, move: Move) -> None:
    first, second = _opposed(scene, [move["card"], move["over"]])
    _add_result(scene, first, second, t("the GM’s call"))
    scene.label = t("the call for {title}", title=first.title)
