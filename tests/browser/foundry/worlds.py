"""Prepares a world on the double, and opens it in a browser as one of its users."""

import itertools
import os

from browser.chromium import PATIENCE_MS
from browser.foundry.server import CELL, World

# What we could only infer about Foundry, or what varies with the game system, as we believe it to be.
BELIEVED = {
    "combatantsLeaveWithTokens": True,
    "coreOverwritesCombatTurn": True,
    "costsAreFinite": True,
    "diceAnimate": True,
    "dragsAreChained": True,
    "everyTabRunsTurnEvents": True,
    "hasUiTop": True,
    "hudHasColumns": True,
    "markerFollowsSilentWrites": True,
    "pageIsSecure": True,
    "playersFlagCombatants": True,
    "pointerMovesSilently": True,
    "recipientsHonoured": True,
    "systemKeepsProne": True,
    "systemSortsDescending": True,
}
CONTRARY = dict.fromkeys(BELIEVED, False)
# What the module cannot do without. Only a test of the self-test makes one of these false.
NEEDED = (
    *("chatKeepsDetails", "hooksVeto", "hudHookGivesElement", "keysBubble", "markerIsDrawn"),
    *("moveHookGivesUser", "onlyGmsFlagCombats", "optionsTravel", "senderNamed", "socketRelays"),
    *("sortIsOverridable", "statusesToggle", "stepsFireTurnEvents", "tokensAnnounceRefresh"),
    *("trackerRowsHaveNames", "turnEventsCanBeSkipped", "windowsRefit"),
    *("entryPointWorks", "idsAreKept", "systemRollsInitiative", "tokensDisplace", "wallsCanBeTested"),
)
SHAPES = {
    "v13": (13, BELIEVED),
    "v14-contrary": (14, CONTRARY),
    "v13-contrary": (13, CONTRARY),
    "v14": (14, BELIEVED),
}
USERS = {"gm": ("Greta", 4), "gm2": ("Gus", 3), "ann": ("Ann", 1), "ben": ("Ben", 1)}
SCREEN = {"viewport": {"width": 1440, "height": 960}, "reduced_motion": "reduce"}

serial = itertools.count()


class Foundry(World):
    """A world with two GMs, two players and one scene, and the tabs that are open on it."""

    def __init__(self, browser, shape, module):
        generation, switches = SHAPES[shape]
        switches = switches | dict.fromkeys(NEEDED, True)
        super().__init__(f"mill-{os.getpid()}-{next(serial)}", generation, switches, module)
        self.browser, self.contexts, self.errors = browser, [], []
        self.put("Setting.time", key="core.time", value=0)
        self.put("Scene.mill", name="The mill", active=True)
        for user, (name, role) in USERS.items():
            self.put(f"User.{user}", name=name, role=role)

    def actor(self, id, name, owner=None, **system):
        """A player's actor is a character, and any other is an NPC."""
        kind, ownership = ("character", {owner: 3}) if owner else ("npc", {})
        self.put(f"Actor.{id}", name=name, type=kind, ownership=ownership, system=system)

    def token(self, id, actor, at, scene="mill", **data):
        """Place a token at a (column, row). A player's is linked and friendly; no name is on show."""
        sheet = self.documents.get(f"Actor.{actor}", {})
        played = bool(sheet.get("ownership"))
        usual = {"name": sheet.get("name"), "actorLink": played, "disposition": 1 if played else -1}
        place = {"x": at[0] * CELL, "y": at[1] * CELL}
        self.put(f"Scene.{scene}.Token.{id}", actorId=actor, **(usual | place | data))

    def combat(self, id, *tokens, scene="mill", linked=False):
        """A combat that has not begun. Each combatant's id is `c-` and its token's."""
        self.put(f"Combat.{id}", scene=scene if linked else None, active=True)
        for token in tokens:
            actor = self.documents[f"Scene.{scene}.Token.{token}"]["actorId"]
            self.put(f"Combat.{id}.Combatant.c-{token}", tokenId=token, sceneId=scene, actorId=actor)

    def open(self, user, beside=None, query="", stored=None):
        """Join in a browser of one's own, or in another tab `beside` an open one."""
        if beside is None:
            items = [{"name": name, "value": value} for name, value in (stored or {}).items()]
            storage = {"origins": [{"origin": self.url, "localStorage": items}]}
            self.contexts.append(self.browser.new_context(**SCREEN, storage_state=storage))
        page = (beside.context if beside else self.contexts[-1]).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(f"{user}: {error.stack}"))
        page.goto(f"{self.url}/game?user={user}{query}")
        page.wait_for_function("window.double")
        return page

    def close(self):
        for context in self.contexts:
            context.close()
        super().close()
