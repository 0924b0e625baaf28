"""The conformance check: any ruleset, played at random through its offers by the GM and by players.

It sees the game as clients do, so a game that passes can be played from the panel.
"""

import json
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec

from ..engine.actions import ALWAYS_THE_ENGINES
from ..engine.errors import Refusal, Restless
from ..engine.model import GM, SCREEN, State, Viewer
from ..engine.ruleset import Ruleset
from ..engine.snapshot import Snapshot
from ..engine.views.model import LineView, View
from .demands import ConformanceError, demand, demand_same
from .pseudo import PSEUDO, check_marked
from .random_play import PLAYERS, Improviser, leads_on
from .secrets import SYNC, TRAVELS, Secrets, check_journal
from .table import Json, Table
from .tabletop import Tabletop
from .twins import check_repeat, check_twins
from .view_check import view_fault

_ROSTER = ("add", "remove", "drop", "revive", "hide", "reveal", "release_wave", "set_stats", "edit")
"""Comings and goings are where turn orders break, so they get more than their share."""


def check_conformance(
    rules: str | Ruleset[Any],
    *,
    options: Json | None = None,
    seeds: Iterable[int] = range(5),
    steps: int = 150,
) -> Counter[str]:
    """Plays one encounter of so many steps for each seed, and counts the actions that were accepted.

    Raises `ConformanceError` on a crash, a dead end, a state that does not survive saving, an undo or redo
    that is not exact, a refusal or forecast that changes something, a wrong track, turns that do not
    begin and end in pairs, an action whose name it cannot have, a `repeat` that differs from single
    turns, a lost alias or note, a write that reverses an edit by hand, or a leak to a player. A game that
    is translated also fails on a word that is not in a message.
    """
    accepted: Counter[str] = Counter()
    for seed in seeds:
        log: list[str] = []
        try:
            accepted += _Trial(rules, options, seed, log).play(steps)
        except Exception as error:
            fault = error if isinstance(error, ConformanceError) else f"Crash: {error!r}"
            story = "\n".join(log[-25:])
            raise ConformanceError(f"{fault}\nSeed {seed}, after these commands:\n{story}") from error
    return accepted


def _viewer(by: str | None) -> Viewer:
    if by is None:
        return GM
    return Viewer(by, "player") if by else SCREEN


def _in_pseudo(viewer: Viewer) -> Viewer:
    return msgspec.structs.replace(viewer, lang=PSEUDO.code)


def _picture(view: View) -> list[Any]:
    """The part of a view that follows from the state alone, whatever the history behind it."""
    return [view.status, view.round, view.seconds, view.combatants, view.lanes, view.prompts, view.boards]


class _Trial:
    def __init__(self, rules: str | Ruleset[Any], options: Json | None, seed: int, log: list[str]) -> None:
        self.rules = Table(rules).catalog[rules] if isinstance(rules, str) else rules
        taken = ", ".join(name for name in (*ALWAYS_THE_ENGINES, *TRAVELS) if name in self.rules.actions)
        demand(not taken, f"Names: no game can replace the engine's {taken}. Rename yours.")
        self.improviser, self.log = Improviser(self.rules, seed), log
        self.chance, self.pick = self.improviser.chance, self.improviser.random.choice
        self.table = Table(rules, *self.improviser.cast(), options=options, seed=seed)
        self.is_translated = bool(self.rules.translations) or self.table.catalog.is_ours(self.rules.id)
        self.accepted: Counter[str] = Counter()
        self.earlier: deque[Json] = deque(maxlen=30)
        self.tabletop, self.secrets = Tabletop(self.improviser), Secrets()
        self.journal: list[LineView] = []
        """The end of the shared screen's."""
        self._look("")

    def play(self, steps: int) -> Counter[str]:
        episodes = [self._add_mob, self._edit_off_the_track, self._reuse_an_id, self._rewind_a_secret]
        planned = {steps * (number + 3) // 8: one for number, one in enumerate(episodes)}
        branches: list[tuple[Snapshot, Json, int]] = []
        if self.chance(0.5):
            self._start_without_stats()
        for number in range(steps):
            running = self.view["status"] == "running"
            if running and self.view["turns"] and (not branches or self.chance(0.04)):
                branches.append((self.table.encounter.snapshot, self.view, len(self.log)))
            by = self.pick(PLAYERS) if self.view["status"] != "setup" and self.chance(0.3) else None
            if number in planned and running:
                planned[number]()
            elif self.view["status"] != "ended" and self.chance(0.3 if self.view.get("missing") else 0.1):
                self._sync(self.tabletop.change(self.view))
            elif self.chance(0.24 if running else 0.7):
                self._press_on()
            elif command := self._improvise(by):
                self._send(command, by)
        # Plainer faults would show in twins too, so those have had the first chance to name themselves.
        for snapshot, view, logged in reversed(branches):
            del self.log[logged:]
            check_twins(snapshot, view, self.improviser, self.log, every=snapshot is branches[0][0])
        return self.accepted

    # Episodes that chance alone would seldom play

    def _gm(self, action: str, **args: Any) -> None:
        self._send({"action": action, "args": args}, None)

    def _start_without_stats(self) -> None:
        self._sync(self.tabletop.add_blank())
        for offer in [one for one in self.view["offers"] if leads_on(one)][:1]:
            self._send(self.improviser.command(offer, self.view, plain=True), None)
        self._sync(self.tabletop.change(self.view))
        self._gm("undo")

    def _add_mob(self) -> None:
        self._gm("add", combatant=self.improviser.recruit(complete=True), count=4)
        for _ in range(8):
            up = any(turn.get("run") for turn in self.view["turns"])
            self._press_on()
            if up:
                return

    def _edit_off_the_track(self) -> None:
        self._sync(self.tabletop.change(self.view))
        if tokens := [one for one in self.view["combatants"] if self.tabletop.lists(one.get("token"))]:
            one = self.pick(tokens)
            self._gm("edit", target=one["id"], alias="Pilgrim", notes="Fears garlic")
            self._gm("remove", target=one["id"])
            self._sync(self.tabletop.edit(one["token"], self.view))
            self._gm("undo")

    def _reuse_an_id(self) -> None:
        first = self.improviser.recruit(complete=True)
        self._gm("add", combatant=first | {"hidden": True, "alias": "Old man", "notes": "Fears garlic"})
        rev = self.view["rev"]
        self._gm("remove", target=first["id"])
        self._gm("add", combatant=self.pick((first, self.improviser.recruit() | {"id": first["id"]})))
        self._gm("rewind", to=rev)

    def _rewind_a_secret(self) -> None:
        rev, journal = self.view["rev"], [line.text for line in self.journal]
        self._gm("schedule", label="The roof falls", rounds=9, secret=True)
        if [line.text for line in self.journal] == journal and self.view["step"] > rev:
            self._gm("rewind", to=rev)
            told = self.journal and self.journal[-1].rev > rev and self.journal[-1].kind == "undo"
            demand(not told, "Leak: players are told of a rewind over nothing that they saw.")

    # Playing

    def _improvise(self, by: str | None) -> Json | None:
        view = self.view if by is None else self.table.view(by)
        force = by is None and self.chance(0.15)
        offers = view["offers"] + (view["blocked"] if force or self.chance(0.1) else [])
        own = [one for one in offers if one["action"] in self.rules.actions or one["action"] == "answer"]
        if own:
            self.earlier.append(self.pick(own))
        if self.earlier and self.chance(0.06):
            offers = list(self.earlier)
        elif by is None and self.chance(0.2):
            offers = [one for one in offers if one["action"] in _ROSTER]
        elif by is None and self.chance(0.15):
            offers = [one for one in offers if one["action"] in TRAVELS]
        elif own and self.chance(0.75):
            offers = own
        actions = {one["action"] for one in offers} - {"set_game"}
        if not actions:
            return None
        action = self.pick(sorted(actions))
        offer = self.pick([one for one in offers if one["action"] == action])
        command = self.improviser.command(offer, view, force=force)
        if self.chance(0.12):
            command["real_dice"] = True
        if offer["actor"] and self.chance(0.04):
            command["rolls"] = {offer["actor"]: [self.pick((0, 1, 3))]}
        if action == "rewind":
            command["args"]["to"] = max(view["rev"] - self.pick((2, 3, 5, 9)), 0)
        return command

    def _sync(self, tokens: list[Json]) -> None:
        before = self.table.encounter.snapshot
        self.log.append(f"Tabletop: {json.dumps(tokens)}")
        self.table.report(tokens)
        if self.table.encounter.snapshot is not before:
            self._check_all(SYNC, before)
            if self.table.encounter.history.last.kind == "step" and self.chance(0.2):
                self._send({"action": "undo"}, None)

    def _press_on(self) -> None:
        """While anyone is in the fight, a step that is marked as the way on has to lead somewhere."""
        view, stored = self.view, self.table.encounter.snapshot.stored
        if view.get("missing"):
            self._send(self.improviser.missing_stats(view), None)
            return
        ways = [one for one in view["offers"] if leads_on(one)]
        self.improviser.random.shuffle(ways)
        for offer in ways * 6:
            self._send(self.improviser.command(offer, self.view, plain=True), None)
            if self.table.encounter.snapshot.stored != stored:
                return
        anyone = any(not one["out"] and not one.get("wave") for one in view["combatants"])
        demand(not anyone, "Dead end: no offer that is primary, repeats or is the “next” gesture leads on.")
        self._send({"action": "add", "actor": None, "args": {"combatant": self.improviser.recruit()}}, None)

    def _send(self, command: Json, by: str | None) -> None:
        action, before, was = command["action"], self.table.encounter.snapshot, self.whole
        if by is None and any(turn.get("run") for turn in self.view["turns"]) and self.chance(0.7):
            command = command | {"repeat": True}
        self.log.append(f"{by or 'GM'}: {json.dumps(command)}")
        if command.get("repeat") and action in self.rules.actions:
            check_repeat(before, command)
        if self.chance(0.25):
            self._try(command, by, forecast=True)
        if not self._try(command, by, forecast=False):
            self.log[-1] += " (refused)"
            return
        self.accepted[action] += 1
        self._check_all(action, before)
        after = self.table.encounter
        if after.history.last.kind == "step" and action != "reroll" and self.chance(0.25):
            self._check_undo(before, was if before.cast == after.snapshot.cast else None)

    def _try(self, command: Json, by: str | None, *, forecast: bool) -> bool:
        sent, viewer, encounter = self.table.command(**command), _viewer(by), self.table.encounter
        try:
            if forecast:
                self._check_told(encounter.forecast(sent, _in_pseudo(viewer)), by, "a forecast")
            else:
                encounter.command(sent, viewer)
        except Refusal as refusal:
            demand(not isinstance(refusal, Restless), "Dead end: `advance` never comes to rest.")
            demand(refusal.code != "unavailable", f"Saving: {refusal.message}")
            self._check_told(refusal.as_dict(PSEUDO) | {"reason": PSEUDO.say(refusal.text)}, by, "a refusal")
            self._check_unchanged("Refusal: it changed something.")
            return False
        if forecast:
            self._check_unchanged("Forecast: it changed something.")
        return True

    # Checking

    def _look(self, action: str) -> None:
        """Takes the GM's new view, and checks who is in it and what it writes to tokens."""
        self.whole = self.table.encounter.view(GM)
        self.view: Json = msgspec.json.decode(msgspec.json.encode(self.whole))
        self.secrets.follow(action, self.view, self.tabletop.toggled if action == SYNC else "")
        self.tabletop.check(action, self.view)
        asks_nothing = any(one.kind == "stats" for one in self.whole.prompts) and not self.whole.missing
        demand(not asks_nothing, "Dead end: play waits for stats, and none is missing.")
        before = self.journal
        self.journal = self.table.encounter.views.view(SCREEN).journal
        if action in (*self.rules.actions, "answer"):
            check_journal(before, self.journal)

    def _check_told(self, told: View | Json, by: str | None, what: str) -> None:
        self.secrets.check_told(told, by, what)
        if self.is_translated:
            check_marked(told, what, [rules.title for rules in self.table.catalog.values()])

    def _check_all(self, action: str, before: Snapshot) -> None:
        self._look(action)
        self._check_turns(before.state, action)
        self._check_views()
        self._check_saving()

    def _check_unchanged(self, fault: str) -> None:
        snapshot = self.table.encounter.snapshot
        demand(
            snapshot.rev == self.whole.rev and msgspec.json.encode(snapshot.state) == snapshot.stored, fault
        )
        demand_same(replace(snapshot).track, snapshot.track, fault)

    def _check_saving(self) -> None:
        live = self.table.encounter.snapshot
        try:
            same = self.rules.decoder.decode(live.stored).game == live.state.game
        except msgspec.DecodeError as error:
            raise ConformanceError(f"Saving: the state cannot be read back: {error}") from error
        demand(same, "Saving: the state is different when it is read back.")
        again = replace(live)
        again.track, again.offers  # noqa: B018
        demand(again.stored == live.stored, "Drawing: `track` or `offers` changed the state.")
        if self.chance(0.12):
            self.table.restart()
            demand_same(
                self.table.encounter.view(GM), self.whole, "Saving: the view is different after a restart."
            )

    def _check_undo(self, before: Snapshot, view: View | None) -> None:
        """`view` is the one before the step, unless the step changed who someone is, which undo leaves."""
        self.log.append("GM: undo, then redo")
        for action, snapshot, seen in (
            ("undo", before, view),
            ("redo", self.table.encounter.snapshot, self.whole),
        ):
            self.table.encounter.command(self.table.command(action), GM)
            self._look(action)
            fault = f"Undo: {action} does not bring back what was there."
            state, wanted = self.table.encounter.snapshot.state, self.rules.decoder.decode(snapshot.stored)
            if view is None:
                # Whoever was revealed stays so, and the players' clock need not stand still for them.
                wanted.last_seen = state.last_seen
            demand_same(state, wanted, fault)
            demand_same(_picture(self.whole), _picture(seen or self.whole), fault)

    def _check_turns(self, before: State[Any], action: str) -> None:
        """Each turn that has begun and not ended has a card, and each active card is such a turn."""
        snapshot, entry = self.table.encounter.snapshot, self.table.encounter.history.last
        state = snapshot.state
        begun, cards = Counter(state.acting + state.suspended), snapshot.queue
        unended = begun - Counter(card.combatant or "" for card in cards)
        demand(not unended, "Turns: a turn has left the track without `end_turn`.")
        unbegun = any(card.state == "active" and card.combatant not in state.acting for card in cards)
        demand(not unbegun, "Turns: a card is active without `begin_turn` or `resume_turn`.")
        if entry.kind != "step" or action == "reroll":
            return
        for id, one in state.combatants.items():
            starts = one.turns - before.combatants.get(id, one).turns
            was_open = (before.acting + before.suspended).count(id)
            # `ended` also lists turns that were set aside, so it can only be too long.
            paired = was_open + starts - begun[id] <= entry.ended.count(id)
            demand(paired, "Turns: a turn began before the last one had ended.")

    def _check_views(self) -> None:
        cards, out = self.table.cards(self.view), {one["id"] for one in self.view["combatants"] if one["out"]}
        demand(len({card["key"] for card in cards}) == len(cards), "Track: two cards have the same key.")
        still = any(card["combatant"] in out and card["state"] != "done" for card in cards)
        demand(not still, "Track: someone who is out still has a turn to come.")
        # Building a view afresh is the dearest check, so the viewers take it in turns.
        encounter, player = self.table.encounter, self.pick(PLAYERS)
        for by in (None, player, "") if self.view["status"] != "setup" else (None,):
            self.secrets.check_told(encounter.view(_viewer(by)), by, "a view")
        reader = player if self.view["status"] != "setup" and self.view["rev"] % 3 == 0 else None
        self._check_told(encounter.view(_in_pseudo(_viewer(reader))), reader, "a translated view")
        demand(not (fault := view_fault(encounter, [_viewer(self.pick((None, "", player, player)))])), fault)
