"""A summon has no place while its summoner is in the fight: its turn comes as each of theirs ends."""

from msgspec.structs import replace

from . import places
from .state import GameScene, Turn


def follows(scene: GameScene, id: str) -> bool:
    summoner = scene[id].summoner
    return bool(summoner) and scene[summoner].seated and not scene[summoner].out


def of(scene: GameScene, summoner: str) -> list[str]:
    everyone = scene.state.combatants.values()
    return [one.id for one in everyone if one.summoner == summoner and one.seated and not one.out]


def line_up(scene: GameScene, summoner: str) -> None:
    game = scene.game
    game.turns += [Turn(id, "granted", part=game.part) for id in of(scene, summoner)]


def set_free(scene: GameScene, summoner: str) -> None:
    """The summoner is out, and leaves each summon a place right behind theirs."""
    game = scene.game
    own = game.places_of(summoner)[:1]
    for id in reversed(of(scene, summoner)):
        for place in own:
            heir = replace(place, key=scene.new_key(), actor=id, basis=places.basis(scene, id))
            game.places.insert(game.places.index(place) + 1, heir)
            if place.key in game.gone:
                game.gone[heir.key] = game.gone[place.key]


def sort_out(scene: GameScene) -> None:
    """Gives a summon a place exactly when it follows nobody."""
    game = scene.game
    for id, one in scene.state.combatants.items():
        if not (one.summoner or id in game.summons) or not one.seated or one.out:
            continue
        if follows(scene, id):
            places.remove(scene, game.places_of(id))
            game.arriving = [other for other in game.arriving if other != id]
            game.summons = list(dict.fromkeys((*game.summons, id)))
        elif id in game.summons:
            game.summons.remove(id)
            if not game.places_of(id) and id not in game.arriving:
                game.arriving.append(id)
