// The self-test tries each assumption that could not be verified without Foundry, and writes a report.
// The report is for pasting in public, so it holds no key, no address and no name from the world.

import { messageOf, say } from "../ui/notices.js";
import { Skipped } from "./check.js";
import { COMBAT_CHECKS, COMBAT_NOTES } from "./combat-checks.js";
import { MAP_CHECKS, MAP_NOTES } from "./map-checks.js";
import { PAGE_CHECKS, PAGE_NOTES } from "./page-checks.js";
import { makeScratch, markPlace } from "./scratch.js";
import { SOCKET_CHECKS } from "./socket-checks.js";

/** @import { Check } from "./check.js" */
/** @import { Scratch } from "./scratch.js" */
/** @typedef {{id: string, verdict: "ok" | "FAILED" | "skipped" | "yes" | "no", detail?: string}} Result */

const CHECKS = { ...COMBAT_CHECKS, ...MAP_CHECKS, ...PAGE_CHECKS, ...SOCKET_CHECKS };
/** The notes come last, because one of them deletes a token. */
const NOTES = { ...PAGE_NOTES, ...MAP_NOTES, ...COMBAT_NOTES };

/** @param {Pick<Scratch, "rules" | "online">} bridge */
export async function runSelfTest(bridge) {
  const clearUp = markPlace();
  /** @type {Result[]} */
  const results = [];
  /** @type {Scratch | undefined} */
  let scratch;
  const prepare = async () => {
    await clearUp();
    scratch = await makeScratch(bridge);
    return true;
  };
  results.push(await judge("scratch", prepare));
  for (const [id, check] of Object.entries({ ...CHECKS, ...NOTES })) {
    const given = scratch;
    if (given) results.push(await judge(id, () => check(given)));
  }
  results.push(await judge("clearUp", () => clearUp().then(() => true)));
  const count = (/** @type {string} */ wanted) => results.filter(({ verdict }) => verdict === wanted).length;
  const summary = say("SelfTest.Summary", {
    ok: count("ok"),
    failed: count("FAILED"),
    skipped: count("skipped"),
  });
  return { summary, report: [summary, ...surroundings(), "", ...results.map(line)].join("\n") };
}

/** @param {string} id @param {() => ReturnType<Check>} check @returns {Promise<Result>} */
async function judge(id, check) {
  try {
    const holds = await check();
    if (id in NOTES) return { id, verdict: holds ? "yes" : "no" };
    return { id, verdict: holds ? "ok" : "FAILED" };
  } catch (error) {
    // Another package's error may name a page or a file by its address.
    const detail = messageOf(error).replace(/\w+:\/\/\S+/g, "…");
    return { id, verdict: error instanceof Skipped ? "skipped" : "FAILED", detail };
  }
}

/** @param {Result} result */
const line = ({ id, verdict, detail = "" }) =>
  `${verdict.padEnd(8)}${id}: ${say(`SelfTest.Checks.${id}`)} ${detail}`.trim();

function surroundings() {
  const modules = game.modules.filter(({ active }) => active).map(({ id, version }) => `${id} ${version}`);
  const settings = /** @type {const} */ (["game", "adoption", "placement", "trackOnly"]);
  const top = document.getElementById("ui-top")?.parentElement?.clientWidth;
  return [
    `Foundry ${game.version}, ${game.system.id} ${game.system.version}`,
    `Modules: ${modules.join(", ")}`,
    `Settings: ${settings.map((key) => `${key}=${game.settings.get("turnline", key)}`).join(", ")}`,
    `Page: ${location.protocol} secure=${isSecureContext}, ${innerWidth}×${innerHeight}, room for the dock=${top}`,
    navigator.userAgent,
  ];
}
