// The system chooses light or dark until the user makes their own choice.

import { remember, remembered } from "../ui/core/storage.js";

export function applyTheme(theme = remembered("theme")) {
  for (const name of ["light", "dark"]) document.body.classList.toggle(`theme-${name}`, name === theme);
}

export function switchTheme() {
  const { classList } = document.body;
  const system = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = classList.contains("theme-dark") || (system && !classList.contains("theme-light"));
  const theme = dark ? "light" : "dark";
  remember("theme", theme);
  applyTheme(theme);
}
