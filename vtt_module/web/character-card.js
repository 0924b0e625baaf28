// One character on the party page.

import { h } from "../ui/core/dom.js";
import { labelOf, t } from "../ui/core/words.js";
import { linkTo } from "./address.js";

/** @import { Character } from "../ui/net/bridge-api.js" */
/** @import { Content } from "../ui/core/dom.js" */
/** @import { CreatureCard } from "./creature-card.js" */
/** @import { PartyPage } from "./party.js" */

/** @param {PartyPage} page @param {CreatureCard} card @param {Character} character */
export function characterCard(page, card, character) {
  const { id, name, fight, on_sheet, benched } = character;
  const running = page.encounters.find((one) => one.id === fight);
  const inFight =
    running && h("a", { href: linkTo({ encounter: fight }) }, t("Party.InFight", { name: running.name }));
  return h(
    "section.tl-box.tl-character",
    { key: id, "data-character": id, "aria-label": name, class: { benched } },
    card.head("pc"),
    inFight && h("p.tl-help", { key: "fight" }, inFight),
    on_sheet && h("p.tl-help", null, t("Party.OnSheet")),
    card.belongings(),
    player(page, card, character),
    card.folded(t("Party.Stats", { game: page.game.title }), card.stats()),
    card.folded(t("Party.Preferences"), preferences(page, card, character)),
    footer(page, card, character),
  );
}

/** @param {PartyPage} page @param {CreatureCard} card @param {Character} character */
function player(page, card, character) {
  const { invitations } = page;
  const { owners = [] } = character;
  const keys = owners.flatMap((user) => invitations.keyOf(user) ?? []);
  return h(
    ".tl-character-player",
    null,
    card.field("owners", "names", t("Recruit.owners"), owners),
    invitations.inviter(() => page.characters?.find(({ id }) => id === character.id) ?? character),
    keys.map((key) => [invitations.tools(key), invitations.status(key)]),
  );
}

/** @param {PartyPage} page @param {CreatureCard} card @param {Character} character @returns {Content[]} */
function preferences(page, card, { dice = "digital", orders = {}, counters = {}, pools = {}, spent = {} }) {
  /** @param {string} path @param {string} label @param {string[]} values @param {string} value */
  const choice = (path, label, values, value) => {
    const choices = values.map((one) => ({ value: one, label: t(`Party.${one}`) }));
    return card.field(path, "choice", label, value, { choices });
  };
  /** @param {string} path @param {string} label @param {number} [value] */
  const number = (path, label, value) => card.field(path, "number", label, value, { min: 0 });
  return [
    choice("dice", t("Party.Dice"), ["digital", "real", "tabletop"], dice),
    ...page.game.orders.map(({ value, label }) =>
      choice(`orders.${value}`, label, ["ask", "always", "never"], orders[value] ?? "ask"),
    ),
    ...Object.entries(counters).map(([name, value]) =>
      number(`counters.${name}`, labelOf(name, page.game.labels), value),
    ),
    ...Object.keys({ ...pools, ...spent }).map((name) =>
      number(
        `spent.${name}`,
        t("Party.Spent", { name: pools[name]?.label ?? labelOf(name, page.game.labels) }),
        spent[name],
      ),
    ),
    ...card.secrets(),
    card.notes(),
  ];
}

/** @param {PartyPage} page @param {CreatureCard} card @param {Character} character */
function footer(page, card, { id, name, benched }) {
  if (page.asking === `Delete ${id}`) {
    return page.confirmation(t("Party.SureDelete", { name }), "Delete", () => page.api.deleteCharacter(id));
  }
  return h(
    ".tl-actions",
    null,
    page.button("Party.Rest", name, () => page.api.rest([id])),
    page.button(benched ? "Party.Return" : "Party.Bench", name, () => card.change({ benched: !benched })),
    page.button("Delete", name, () => page.ask(`Delete ${id}`)),
  );
}
