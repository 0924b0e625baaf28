// A GM's notes keep their paragraphs, bold type and lists. They are only ever set as text, never as HTML.

import { h } from "./dom.js";

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;

/** @param {string} line */
const inline = (line) =>
  line.split(/\*\*(.+?)\*\*/).map((part, at) => (at % 2 ? h("strong", null, part) : part));

/** @param {string} text */
export function notes(text) {
  /** @type {string[][]} A list's lines stay together, and any other line stands alone. */
  const blocks = [];
  for (const line of text.split("\n").filter((one) => one.trim())) {
    const last = blocks.at(-1);
    if (last && BULLET.test(line) && BULLET.test(last[0])) last.push(line);
    else blocks.push([line]);
  }
  return blocks.map((lines) => {
    const [first] = lines;
    if (!BULLET.test(first))
      return h("p", null, first.endsWith(":") ? h("strong", null, inline(first)) : inline(first));
    const items = lines.map((line) => h("li", null, inline(line.replace(BULLET, ""))));
    return h(/^\s*\d/.test(first) ? "ol" : "ul", null, items);
  });
}
