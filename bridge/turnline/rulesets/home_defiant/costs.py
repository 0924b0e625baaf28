"""The GM's forms for costs and custom actions. They write options, so a table can keep them as defaults."""

import re
from functools import lru_cache

import msgspec

from turnline import Field, Move, Offer, because, invalid, offer, phrase, secret, t, who
from turnline.orders.parts import gm_actions

from . import action_table
from .forms import attribute, pair
from .state import GameScene, ListedAction

TYPES = {"weapon": phrase("Weapons"), "spell": phrase("Spells"), "regiment": phrase("Regiments")}


def set_cost(scene: GameScene, move: Move) -> None:
    id, seconds, target = move["kind"], move.get("seconds"), move.get("target")
    label = action_table.everything(scene)[id].label
    costs = scene[target].stats if target else scene.state.options.setdefault("costs", {})
    key = action_table.OWN + id if target else id
    costs.pop(key, None)
    if seconds is not None:
        costs[key] = seconds
    price = t("its usual time") if seconds is None else f"{seconds} s"
    if target:
        line = t("{label} now costs {price} for {name}.", label=label, price=price, name=who(target))
    else:
        line = t("{label} now costs {price}.", label=label, price=price)
    scene.say(secret(line), "override")
    scene.label = t("the cost of {label}", label=label)


def read_action(move: Move) -> ListedAction:
    """The action that a form describes. Each form asks for only some of the arguments."""
    move = Move(move.action, args=_DEFAULTS | move.args)
    label, check = move["label"], pair(move, "first", "second")
    against, reach = pair(move, "against_first", "against_second"), move.get("range")
    effect = "attack" if move["type"] == "weapon" or move["attack"] else "note"
    if effect == "attack":
        check, against = check or action_table.STRIKE.check, against or action_table.STRIKE.against
    if move["type"] == "weapon" and reach is None:
        reach = action_table.STRIKE.range
    if move["type"] == "spell" and effect == "note":
        effect = "cast"
    if against and not check:
        raise invalid(t("It needs a check of its own to be rolled against."), "first")
    return ListedAction(
        label=label,
        cost=move["seconds"],
        group=TYPES[move["type"]],
        effect=effect,
        target=bool(against or move["heal"] or move.get("status") or move["most_targets"] > 1),
        range=reach,
        check=check,
        against=against,
        damage=move["damage"],
        heal=move["heal"],
        status=move.get("status", ""),
        severity=move["severity"],
        targets=move["most_targets"],
        potential=move["potential"],
        users="chosen" if move.get("targets") else move["users"],
    )


def add_action(scene: GameScene, move: Move) -> None:
    """An action of the same name is replaced, unless it is someone else's own."""
    kind, chosen = read_action(move), move.get("targets", [])
    if kind.users == "pc":
        # Each PC gets it as their own too, and so takes it into other fights.
        chosen = [id for id, one in scene.state.combatants.items() if one.side == "pc"]
    id = _id_for(scene, kind.label, chosen)
    erase(scene, id)
    scene.state.options.setdefault("custom_actions", {})[id] = msgspec.json.decode(msgspec.json.encode(kind))
    action_table.check_options(scene.state.options)
    for user in chosen:
        scene[user].stats[action_table.OWN + id] = kind.cost
    scene.say(secret(t("The GM adds the action {label}.", label=kind.label)), "override")
    scene.label = t("adding {label}", label=kind.label)


def _id_for(scene: GameScene, label: str, chosen: list[str]) -> str:
    others = [one for id, one in scene.state.combatants.items() if id not in chosen]
    for id, kind in action_table.custom(action_table.cost_key(scene)).items():
        is_anothers = kind.users != "all" and any(action_table.OWN + id in one.stats for one in others)
        if kind.label.casefold() == label.casefold() and not is_anothers:
            return id
    return new_id(scene, label)


def new_id(scene: GameScene, label: str) -> str:
    taken = action_table.everything(scene)
    word = re.sub(r"\W+", "_", label.lower()).strip("_")[:28] or "action"
    ids = (word if number == 1 else f"{word}_{number}" for number in range(1, len(taken) + 2))
    return next(id for id in ids if id not in taken)


def remove_action(scene: GameScene, move: Move) -> None:
    label = action_table.custom(action_table.cost_key(scene))[move["kind"]].label
    erase(scene, move["kind"])
    scene.say(secret(t("The GM removes the action {label}.", label=label)), "override")
    scene.label = t("removing {label}", label=label)


def erase(scene: GameScene, id: str) -> None:
    for option in ("custom_actions", "costs"):
        scene.state.options.get(option, {}).pop(id, None)
    for one in scene.state.combatants.values():
        one.stats.pop(action_table.OWN + id, None)


_USERS = (("all", t("Everyone")), ("pc", t("The PCs")), ("npc", t("The NPCs")))
_ADD = offer(
    "add_action",
    t("Add an action for many"),
    Field(
        "label",
        "text",
        t("Name"),
        max=action_table.LONGEST_LABEL,
        help=t("The name of an earlier one replaces it."),
    ),
    Field.choice(
        "type",
        t("It is a"),
        (("weapon", t("Weapon")), ("spell", t("Spell")), ("regiment", t("Regiment"))),
        default="weapon",
    ),
    Field.flag("attack", t("It is an attack"), help=t("A weapon always is. Only an attack deals damage.")),
    Field.number("seconds", t("Cost in seconds"), default=action_table.STRIKE.cost),
    Field.number("range", t("Range in spaces"), optional=True),
    Field.number("damage", t("Extra damage"), default=0),
    Field.number(
        "heal", t("Healing"), default=0, help=t("An attack heals its user. Anything else heals its targets.")
    ),
    Field("status", "text", t("Status that it gives"), optional=True, max=action_table.LONGEST_STATUS),
    Field.number("severity", t("Severity"), 1, action_table.MOST_SEVERITY, default=1, folded=True),
    Field.number("most_targets", t("Most targets"), 1, action_table.MOST_TARGETS, default=1),
    Field.number("potential", t("Potential it uses"), default=0),
    Field.choice("users", t("Open to"), _USERS, default="all"),
    Field("targets", "targets", t("Or only to"), optional=True, help=t("It comes first on their bar.")),
    attribute(
        "first",
        t("Check: first attribute"),
        folded=False,
        help=t("An attack rolls as a Strike unless you say."),
    ),
    attribute("second", t("Check: second attribute"), folded=False),
    attribute("against_first", t("Against: first attribute")),
    attribute("against_second", t("Against: second attribute")),
    place="menu",
)
FIELDS = {field.name: field for field in _ADD.fields}
_DEFAULTS = {name: field.default for name, field in FIELDS.items() if field.default is not None}


_COST = (
    Field.number("seconds", t("Seconds"), optional=True, help=t("Leave it empty to go back to the default.")),
    Field.target(t("Only for"), optional=True, help=t("Leave it empty for the whole table.")),
)


@lru_cache(maxsize=64)
def offers(cost_key: action_table.CostKey) -> tuple[Offer, ...]:
    prices = ((id, f"{kind.label} ({kind.cost} s)") for id, kind in action_table.priced(cost_key).items())
    cost = offer(
        "set_cost", t("Change a cost"), Field.choice("kind", t("Action"), prices), *_COST, place="menu"
    )
    which = Field.choice(
        "kind", t("Action"), ((id, kind.label) for id, kind in action_table.custom(cost_key).items())
    )
    remove = offer("remove_action", t("Remove a custom action"), which, place="menu")
    return (cost, _ADD, remove) if which.choices else (cost, _ADD)


ACTIONS = gm_actions(set_cost, add_action, remove_action, closed=because("The table has no custom action."))
