"""The GM's last word (F2): moving, linking, locking and striking declarations."""

from turnline import Move, Overrides, Refusal, listing, phrase, secret, t, who

from .declaring import enter, unresolved
from .state import OUTCOMES, UNNAMED, Declaration, FluidState, GameScene, blocks, discard, order


def _relist(scene: GameScene, moved: Declaration, before: Declaration | None, move: Move) -> None:
    """Puts a block in front of another, or last, and strikes out the results that this goes against."""
    game = scene.game
    team = blocks(game)[moved.block]
    rest = [one for block in order(game) for one in block if one.block != moved.block]
    at = next((n for n, one in enumerate(rest) if before and one.block == before.block), len(rest))
    listed = [*rest[:at], *team, *rest[at:]]
    for actor in {one.actor for one in team}:
        own = [[one.key for one in each if one.actor == actor] for each in (listed, game.listed)]
        if own[0] != own[1] and not move.forced:
            raise Refusal(t("{name}’s own actions stay in the order declared.", name=who(actor)), "RF2")
    index, known = {one.key: n for n, one in enumerate(listed)}, game.by_key()
    standing = (one for one in game.results if not one.struck and one.first in index and one.second in index)
    against = [one for one in standing if index[one.first] > index[one.second]]
    wording = [one.wording(known) for one in against]
    if against and not move["confirm"]:
        raise Refusal(
            t("This strikes out a result: {items}.", items=listing(wording)), "RF4", confirm={"confirm": True}
        )
    for result, text in zip(against, wording, strict=True):
        result.struck = True
        scene.say(t("The GM strikes out a result: {text}.", text=text), "override")
    game.listed = listed


class ListOverrides(Overrides[FluidState]):
    act_now_line = phrase("The GM hands the turn to {name}.")
    grant_line = phrase("The GM grants {name} one more action this round.")
    grant_is_secret = True

    def skip(self, scene: GameScene, move: Move) -> None:
        """Nobody need be up here, so what is skipped is the first action on the list."""
        _strike(scene, order(scene.game)[0])

    def check_waiting(self, scene: GameScene, id: str) -> str:
        return self.check_present(scene, id)

    def interrupt(self, scene: GameScene, id: str, move: Move) -> None:
        """Hands someone the turn, for their next declaration or for a new one."""
        game = scene.game
        own = next((one for one in game.listed if one.actor == id), None)
        own = own or enter(scene, Declaration(scene.new_key(), id, UNNAMED))
        _relist(scene, own, _first_but(order(game), own), move)
        game.handed = own.key

    def add_action(self, scene: GameScene, id: str) -> None:
        scene.game.granted[id] = scene.game.granted.get(id, 0) + 1

    def move_before(self, scene: GameScene, key: str, before: str | None, move: Move) -> str:
        game, moved = scene.game, unresolved(scene, key)
        follower = unresolved(scene, before) if before else None
        if follower and follower.block == moved.block:
            raise Refusal(t("An action cannot go before its own team."), "RF8")
        if follower and game.handed and follower.block == unresolved(scene, game.handed).block:
            # Whoever has been handed the turn keeps it.
            follower = _first_but(order(game)[1:], moved)
        _relist(scene, moved, follower, move)
        if follower:
            return t("The GM moves {name} before {other}.", name=moved.title, other=follower.title)
        return t("The GM moves {name} to the end.", name=moved.title)


ORDER = ListOverrides()


def _first_but(ordered: list[list[Declaration]], moved: Declaration) -> Declaration | None:
    return next((block[0] for block in ordered if block[0].block != moved.block), None)


def link(scene: GameScene, move: Move) -> None:
    game, name = scene.game, scene.new_key()
    joined = {unresolved(scene, key).block for key in move["cards"]}
    game.listed = [one for block in order(game) for one in block]
    team = [one for one in game.listed if one.block in joined]
    for one in team:
        one.link = name
    if len(order(game)) < len(blocks(game)):
        raise Refusal(t("Another action has to come between these, so they cannot move as one."), "RF8")
    scene.say(t("The GM links {items}.", items=listing([one.title for one in team])), "override")
    scene.label = t("the link")


def unlink(scene: GameScene, move: Move) -> None:
    one = unresolved(scene, move["card"])
    for member in blocks(scene.game)[one.block]:
        member.link = ""
    scene.say(t("The GM splits up the team of {title}.", title=one.title), "override")
    scene.label = t("the unlinking")


def lock(scene: GameScene, move: Move) -> None:
    one = unresolved(scene, move["card"])
    one.locked = move.action == "lock"
    if one.locked:
        scene.say(secret(t("The GM locks {title}.", title=one.title)), "override")
    else:
        scene.say(t("The GM unlocks {title}.", title=one.title), "override")
    scene.label = (
        t("locking {title}", title=one.title) if one.locked else t("unlocking {title}", title=one.title)
    )


def edit_declaration(scene: GameScene, move: Move) -> None:
    one = unresolved(scene, move["card"])
    one.text = move["text"]
    scene.say(t("The GM changes a declaration to {title}.", title=one.title), "override")
    scene.label = t("the change to {title}", title=one.title)


def strike(scene: GameScene, move: Move) -> None:
    """Takes a declaration away, locked or not."""
    _strike(scene, [unresolved(scene, move["card"])])


def _strike(scene: GameScene, struck: list[Declaration]) -> None:
    discard(scene.game, {one.key for one in struck})
    for one in struck:
        scene.say(t("The GM strikes {title}.", title=one.title), "override")
        scene.label = t("striking {title}", title=one.title)


def set_outcome(scene: GameScene, move: Move) -> None:
    one = scene.game.by_key().get(move["card"])
    if one is None:
        raise Refusal(t("Only a declaration has an outcome."))
    one.outcome = move["outcome"]
    manner = OUTCOMES[one.outcome]
    scene.say(t("The GM marks {title} as {manner}.", title=one.title, manner=manner), "override")
    scene.label = t("marking {title}", title=one.title)


def delete_result(scene: GameScene, move: Move) -> None:
    game, known = scene.game, scene.game.by_key()
    result = next(one for one in game.results if one.key == move["result"])
    game.results.remove(result)
    wording = result.wording(known)
    scene.say(t("The GM deletes a result: {wording}.", wording=wording), "override")
    scene.label = t("deleting the result")
