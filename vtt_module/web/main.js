// The web table signs the visitor in with their link's key, and shows the route that the address names.

import { h, render } from "../ui/core/dom.js";
import { field, submitting } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { apiFor } from "../ui/net/bridge-api.js";
import { parseLink } from "../ui/net/http.js";
import { LinksPage } from "../ui/prep/links-page.js";
import { bridgeAddress, here, keepKey, keptGroups, linkTo, takeKey } from "./address.js";
import { ComputerPage } from "./computer.js";
import { ConnectPage } from "./connect.js";
import { EncountersPage } from "./encounters.js";
import { FriendsPage } from "./friends.js";
import { GroupMenu } from "./groups.js";
import { languageButton, loadWords } from "./language.js";
import { LibraryPage } from "./library.js";
import { PartyPage } from "./party.js";
import { play } from "./play.js";
import { reachBanner } from "./reach.js";
import { showWhatPlayersSee } from "./showing.js";
import { applyTheme, switchTheme } from "./theme.js";

/** @import { Failure } from "../ui/host.js" */
/** @import { Route } from "./address.js" */
/** @import { Page, Visitor } from "../ui/core/page.js" */

/** @typedef {Record<string, new (...args: ConstructorParameters<typeof LinksPage>) => Page>} Pages */

/** @type {Pages} */
const PAGES = {
  encounters: EncountersPage,
  party: PartyPage,
  library: LibraryPage,
  links: LinksPage,
  foundry: ConnectPage,
};
/** @type {Pages} */
const OWNER_PAGES = { computer: ComputerPage, friends: FriendsPage };
const RETRY_MS = 2_000;

const top = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const words = await loadWords();
/** @type {string | null} The key is kept here too, for a browser that stores nothing. */
let key = null;
let leave = () => {};
let visit = 0;

async function show() {
  const mine = ++visit;
  key = takeKey() || key;
  const route = here();
  if (!key) return signIn("");
  const link = { address: bridgeAddress(), key, table: route.table };
  try {
    const me = await apiFor(link).me();
    const lost = me.role === "gm" && !route.page && !route.encounter;
    const landing = lost && (await firstRoute({ link, me }));
    if (mine !== visit) return;
    keepKey(key, me);
    if (landing) return location.replace(linkTo(landing));
    open({ link, me }, route);
  } catch (error) {
    if (error instanceof Error) throw error;
    if (mine !== visit) return;
    const { code, message } = /** @type {Failure} */ (error);
    if (code !== "offline") return signIn(code === "unauthorized" ? t("Connection.BadKey") : message);
    render(clearMain(), h(".tl-page", null, h("p.tl-message.tl-problem", { role: "alert" }, message)));
    setTimeout(() => mine === visit && show(), RETRY_MS);
  }
}

/** A GM lands on the encounter that players see, or on the only one there is. @param {Visitor} visitor */
async function firstRoute({ link }) {
  const listed = await apiFor(link).encounters();
  const encounter = listed.find(({ shown }) => shown || listed.length === 1)?.id;
  return encounter ? { encounter } : { page: "encounters" };
}

/** Takes the current route down, and gives a fresh element for the next. */
function clearMain() {
  leave();
  leave = () => {};
  const element = document.createElement("div");
  main.replaceChildren(element);
  return element;
}

/** @param {Visitor} visitor @param {Route} route */
function open(visitor, route) {
  const { role, owner } = visitor.me;
  const pages = owner ? { ...PAGES, ...OWNER_PAGES } : PAGES;
  const page = role === "gm" && route.page && Object.hasOwn(pages, route.page) ? route.page : "";
  document.body.dataset.role = route.overlay ? "overlay" : role;
  document.title = page ? `${t(`Web.${page}`)} · ${t("Name")}` : t("Name");
  const element = clearMain();
  const isGm = role === "gm" && !route.overlay;
  const mounted = (/** @type {HTMLElement} */ holder) => new GroupMenu(holder, visitor, show).run();
  const groups = role !== "screen" && !route.overlay && h(".tl-groups", { key: visit, mounted });
  render(top, brand(), groups, isGm && [navigation(visitor, route), h(".tl-showing", { role: "status" })]);
  const notice = /** @type {HTMLElement | null} */ (top.querySelector(".tl-showing"));
  const stopNotice = notice && showWhatPlayersSee(notice, visitor, page ? undefined : route.encounter);
  const place = { encounter: route.encounter, warning: reachBanner };
  const stop = page
    ? openPage(new pages[page](element, visitor, place))
    : play(element, visitor, route, words);
  leave = () => {
    stop();
    stopNotice?.();
  };
}

/** Returns a function that takes the page down again. @param {Page} page */
function openPage(page) {
  const save = () => page.leave();
  page.run();
  window.addEventListener("pagehide", save);
  return () => {
    window.removeEventListener("pagehide", save);
    save();
  };
}

const brand = () => h("h1", null, h("img", { src: "static/web/icon.svg", alt: "" }), t("Name"));

/** @param {Visitor} visitor @param {Route} route */
function navigation({ me }, { page, encounter }) {
  const link = (/** @type {Route} */ to, /** @type {string} */ words) =>
    h("a", { key: words, href: linkTo(to), "aria-current": to.page === page ? "page" : undefined }, t(words));
  const theme = { "aria-label": t("Web.Theme"), title: t("Web.Theme"), onclick: switchTheme };
  return h(
    "nav",
    null,
    encounter && link({ encounter }, "Web.Fight"),
    link({ page: "encounters" }, "Web.encounters"),
    link({ page: "party", encounter }, "Web.party"),
    link({ page: "library", encounter }, "Web.library"),
    link({ page: "links", encounter }, "Web.links"),
    link({ page: "foundry", encounter }, "Web.foundry"),
    me.owner && link({ page: "computer", encounter }, "Web.computer"),
    h(".tl-switches", null, languageButton(), h("button.tl-button.tl-quiet", theme, "◐")),
  );
}

/** @param {string} problem */
function signIn(problem) {
  const onsubmit = submitting(({ pasted }) => {
    location.assign(`#${new URLSearchParams({ key: parseLink(pasted)?.key ?? pasted.trim() })}`);
  });
  delete document.body.dataset.role;
  render(top, brand(), h("nav", null, languageButton()));
  render(
    clearMain(),
    h(
      "form.tl-box.tl-sign-in",
      { onsubmit },
      h("h2", null, t("Web.SignIn")),
      problem && h("p.tl-message.tl-problem", { role: "alert" }, problem),
      h("p", null, t("Web.SignInHelp")),
      field(t("Web.YourLink"), h("input.tl-input", { name: "pasted", required: true, autocomplete: "off" })),
      h("button.tl-button.tl-primary", { type: "submit" }, t("Web.Enter")),
      keptGroups()
        .filter((group) => group.key !== key)
        .map(({ table, title }) => h("a", { key: table, href: linkTo({ table }) }, title)),
    ),
  );
}

applyTheme();
window.addEventListener("hashchange", show);
show();
