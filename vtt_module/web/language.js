// The page speaks the browser's language, until its reader chooses another.

import { h, render } from "../ui/core/dom.js";
import { remember, remembered } from "../ui/core/storage.js";
import { language, t, useWords, wordsFrom } from "../ui/core/words.js";

/** @type {Record<string, string>} The bridge lists each language's code and name in the page. */
const NAMES = JSON.parse(document.documentElement.dataset.languages ?? "{}");

export async function loadWords() {
  const wanted = [remembered("language") || [], navigator.languages].flat();
  const code =
    wanted.flatMap((tag) => [tag, tag.split("-")[0]]).find((tag) => Object.hasOwn(NAMES, tag)) ?? "en";
  // The page runs as one joined script, beside which the bridge serves one file for each language.
  const words = wordsFrom(await (await fetch(new URL(`words/${code}.json`, import.meta.url))).json());
  useWords(words);
  document.documentElement.lang = code;
  return words;
}

export function chooseLanguage() {
  const dialog = Object.assign(document.createElement("dialog"), { className: "tl-box tl-languages" });
  const choose = (/** @type {string} */ code) => {
    if (code === language()) return dialog.close();
    remember("language", code);
    location.reload();
  };
  const choices = Object.entries(NAMES).map(([code, name]) => {
    const isChosen = code === language();
    const props = { key: code, lang: code, "aria-pressed": isChosen, autofocus: isChosen };
    return h("button.tl-button", { ...props, onclick: () => choose(code) }, name);
  });
  render(dialog, h("h2", null, t("Language")), choices);
  dialog.setAttribute("aria-label", t("Language"));
  dialog.addEventListener("close", () => dialog.remove());
  // The panel's keys must not act behind the dialog.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.setAttribute("closedby", "any");
  document.body.append(dialog);
  dialog.showModal();
}

export function languageButton() {
  const props = {
    "aria-label": `${t("Language")}: ${language()}`,
    title: t("Language"),
    onclick: chooseLanguage,
  };
  return h("button.tl-button.tl-quiet", props, language().toUpperCase());
}
