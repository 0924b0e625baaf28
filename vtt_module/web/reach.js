// Where links are made, a banner says when they would work nowhere else, and offers the owner the cure.

import { h } from "../ui/core/dom.js";
import { t } from "../ui/core/words.js";
import { here, linkTo } from "./address.js";

/** @import { Page } from "../ui/core/page.js" */
/** @import { Invitations } from "../ui/prep/invitations.js" */

/** @param {Page & {invitations: Invitations}} page */
export function reachBanner(page) {
  if (page.me.network) return null;
  const letIn = async () => {
    await page.api.owner.setNetwork(true);
    page.me = await page.api.me();
    if (!page.me.network) throw { code: "unavailable", message: t("Computer.Offline") };
    await page.invitations.readdress();
  };
  const friends = linkTo({ page: "friends", encounter: here().encounter });
  return h(
    ".tl-banner",
    { key: "reach", "data-banner": "notice" },
    h("p", null, t(page.me.owner ? "Computer.OnlyHere" : "Computer.OnlyHereAsk")),
    page.me.owner && [
      h("button.tl-button.tl-primary", { onclick: () => page.run(letIn) }, t("Computer.LetIn")),
      h("a.tl-button", { href: friends }, t("Computer.Friends")),
    ],
  );
}
