// The web table hosts the panel on a GM's laptop, a player's phone, a shared screen or an overlay.

import { h, render } from "../ui/core/dom.js";
import { t } from "../ui/core/words.js";
import { apiFor } from "../ui/net/bridge-api.js";
import { connect } from "../ui/net/socket.js";
import { mount } from "../ui/panel.js";
import { forgetKeys, linkTo } from "./address.js";
import { chooseLanguage } from "./language.js";
import { switchTheme } from "./theme.js";
import { wakeLock } from "./wake-lock.js";

/** @import { Host } from "../ui/host.js" */
/** @import { Route } from "./address.js" */
/** @import { Visitor } from "../ui/core/page.js" */

/**
 * Mounts the panel, and returns a function that takes it down again.
 * @param {HTMLElement} element @param {Visitor} visitor @param {Route} route @param {Host["words"]} words
 */
export function play(element, { link, me }, { encounter, overlay }, words) {
  const connection = connect({ ...link, encounter });
  /** @type {string[]} */
  let players = [];
  if (me.role === "gm") {
    // Without the list, "view as" still offers everyone who owns a combatant.
    apiFor(link)
      .keys()
      .then(
        (keys) => {
          players = keys
            .filter(({ table, role }) => role === "player" && table === me.table)
            .map(({ user }) => user);
        },
        () => {},
      );
  }
  const invite = { label: t("Web.Invite"), run: () => location.assign(linkTo({ page: "links", encounter })) };
  const gone = () => {
    panel.destroy();
    const back = h("a", { href: linkTo({ page: "encounters" }) }, t("Web.ToEncounters"));
    render(element, h("p.tl-empty", { role: "alert" }, t("Web.Deleted"), " ", back));
  };
  const signOut = () => {
    forgetKeys();
    location.reload();
  };
  const panel = mount(element, connection, {
    words,
    shape: overlay ? "slim" : me.role === "screen" ? "screen" : "full",
    pageKeys: true,
    openEncounter: (id) => location.assign(linkTo({ encounter: id })),
    users: () => players.map((name) => ({ id: name, name })),
    menu: () => [
      ...(me.role === "gm" ? [invite] : []),
      { label: t("Language"), run: chooseLanguage },
      { label: t("Web.Theme"), run: switchTheme },
      { label: t("Web.SignOut"), run: signOut },
    ],
  });
  const stayAwake = wakeLock();
  connection.subscribe((view, { state }) => {
    // The GM is sent every encounter that exists.
    if (me.role === "gm" && encounter && !view && state === "online") queueMicrotask(gone);
    document.body.classList.toggle("tl-filled", Boolean(view?.board) && me.role !== "screen" && !overlay);
    stayAwake(view?.status === "running");
    document.title = [view?.waiting, view?.name, t("Name")].filter(Boolean).join(" · ");
  });
  return () => {
    panel.destroy();
    connection.close();
    stayAwake(false);
    document.body.classList.remove("tl-filled");
  };
}
