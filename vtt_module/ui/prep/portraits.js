// A picture that the GM chooses, or drops on a card, is scaled down and kept by the bridge as a portrait.

import { t } from "../core/words.js";

/** @import { BridgeApi } from "../net/bridge-api.js" */
/** @import { PanelState } from "../core/state.js" */

/** A picture this many pixels across stays under the bridge's limit, even as a PNG. */
const SIDE = 384;
const [MAP_SIDE, LARGEST] = [2560, 2 ** 20];
const KINDS = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** Gives the portrait's address. @param {BridgeApi} api @param {File} file */
export async function uploadPortrait(api, file) {
  return api.uploadPortrait(
    await (await redrawn(file, SIDE)).convertToBlob({ type: "image/webp", quality: 0.9 }),
  );
}

/** A board's picture is kept as a portrait is, at the largest size that fits. @param {BridgeApi} api @param {File} file */
export async function uploadMap(api, file) {
  for (let side = MAP_SIDE; ; side *= 0.75) {
    const canvas = await redrawn(file, side);
    const picture = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.8 });
    if (picture.size <= LARGEST)
      return { address: await api.uploadPortrait(picture), aspect: canvas.width / canvas.height };
  }
}

/** Drawing a picture afresh also drops a photo's place and date. @param {File} file @param {number} most */
async function redrawn(file, most) {
  const image = await createImageBitmap(file).catch(() => {
    throw { code: "invalid", message: t("Portrait.NotOne", { name: file.name }) };
  });
  const scale = Math.min(most / Math.max(image.width, image.height), 1);
  const [width, height] = [image.width, image.height].map((side) => Math.max(Math.round(side * scale), 1));
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  image.close();
  return canvas;
}

/** Opens the system's file chooser. @param {(file: File) => unknown} use */
export function choosePicture(use) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: KINDS.join() });
  input.onchange = () => input.files?.[0] && use(input.files[0]);
  input.click();
}

/**
 * Takes a file that is dropped on something in `area` that matches `selector`. One that misses does nothing,
 * where the browser would leave the page to show it.
 * @param {HTMLElement} area @param {string} selector
 * @param {(target: HTMLElement, file: File) => unknown} use @param {AbortSignal} [signal]
 */
export function takeDrops(area, selector, use, signal) {
  const follow = (/** @type {DragEvent} */ event) => {
    const { dataTransfer, type } = event;
    const over = /** @type {HTMLElement} */ (event.target);
    if (!dataTransfer?.types.includes("Files") || over.closest("input[type=file]")) return;
    event.preventDefault();
    const target = /** @type {HTMLElement | null} */ (over.closest(selector));
    area.querySelector("[data-dropping]")?.removeAttribute("data-dropping");
    dataTransfer.dropEffect = target ? "copy" : "none";
    if (type === "dragover") target?.setAttribute("data-dropping", "");
    if (type === "drop" && target && dataTransfer.files[0]) use(target, dataTransfer.files[0]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    area.addEventListener(type, follow, { signal });
  }
}

/** A tabletop's tokens have their own pictures, and its players may not reach the bridge. */
export const takesPortraits = (/** @type {PanelState} */ state) =>
  Boolean(state.host.openEncounter && state.live && state.offer("edit"));

/** @param {PanelState} state @param {string} target @param {File} file */
export async function setPortrait(state, target, file) {
  const offer = takesPortraits(state) && state.offer("edit");
  const portrait = offer && (await state.tryOrShow(() => uploadPortrait(state.api, file)));
  if (offer && portrait) await state.send({ offer, args: { target, portrait } }, () => state.close());
}
