// This module pairs this browser with the bridge whose link a GM has pasted.

import { pairLink } from "../../tabletop/pairing.js";
import { setPairing, worldPairedWith } from "../settings.js";
import { say, warn } from "../ui/notices.js";

/** Rejects with the cause and what to do about it. @param {string} pasted */
export async function pair(pasted) {
  const { link, me, version } = await pairLink(pasted, { table: game.world.id, user: game.user.name });
  if (me.role !== "gm") throw new Error(say("Setup.PlayerKey"));
  const world = worldPairedWith(link);
  if (world) throw new Error(say("Setup.OtherWorld", { world }));
  await setPairing(link);
  const own = game.modules.get("turnline").version;
  if (version !== own) warn(say("Setup.Outdated", { version, own }));
}
