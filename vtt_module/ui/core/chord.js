// A key press is named as aria-keyshortcuts names it, on any keyboard layout.

/** @typedef {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey">} Press */

const OTHER_SCRIPT = /^(?!\p{Script=Latin})[\p{L}\p{M}]+$/u;

/**
 * A Latin letter is taken as printed. Letters of other scripts go by their position, and so does the row of
 * digits, which Shift and layouts change. The number pad gives digits only while it types them.
 * @param {Press} press
 */
function keyName({ key, code }) {
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  // Greek keyboards have a semicolon where the Q is.
  const foreign = OTHER_SCRIPT.test(key) || (code === "KeyQ" && key === ";");
  const place = foreign ? (/^Key(\w)$/.exec(code)?.[1] ?? (code === "Period" ? "." : undefined)) : undefined;
  return digit ?? place ?? key.toUpperCase();
}

/** @param {Press} press */
export function chord(press) {
  const key = keyName(press);
  const control = press.ctrlKey || press.metaKey;
  if (control && key === "Y") return "Control+Shift+Z";
  const shift = press.shiftKey && /^\w$/.test(key);
  return `${control ? "Control+" : ""}${shift ? "Shift+" : ""}${key}`;
}
