import { act } from "./api.js";
import { button, foreign, h } from "./dom.js";
import { say, sayWith } from "./words.js";

/** @import { Browser, Instance, Overview, Pairing } from "./api.js" */
/** @import { Word } from "./words.js" */

const usualPort = 43187;

/** @param {Overview} overview */
export function steps({ port }) {
  /** @param {Word} title @param {(Node | string)[]} help */
  const step = (title, help) => h("li", "row", h("div", "grow", h("h2", "step", say(title)), h("p", "soft", ...help)));
  const command = h("code", "", port === usualPort ? "reins extension" : `reins extension --port ${port}`);
  return [
    h(
      "ol",
      "card steps",
      step("writeTitle", sayWith("writeHelp", { command })),
      step("loadTitle", sayWith("loadHelp", { chrome: h("code", "", "chrome://extensions"), edge: h("code", "", "edge://extensions") })),
      step("pairTitle", [say("pairHelp")]),
    ),
  ];
}

/** @param {Instance[]} instances */
export function pairings(instances) {
  const cards = instances.flatMap((at) => (at.pairings ?? []).map((pairing) => pairingCard(at.id, pairing)));
  return [cards.length > 0 && h("ul", "stack", ...cards)];
}

/**
 * @param {string} instance
 * @param {Pairing} pairing
 */
function pairingCard(instance, { id, code, browser }) {
  /** @param {boolean} accept */
  const answer = (accept) => () => act(instance, "confirm", { id, accept }, say(accept ? "confirmed" : "denied"));
  return h(
    "li",
    "card padded waiting stack",
    h("p", "question", ...sayWith("pairing", { name: foreign(browser) })),
    h("p", { class: "code", id: `code-${id}` }, code),
    h(
      "div",
      "line answers",
      button({ class: "primary", "data-key": `confirm:${id}`, "aria-describedby": `code-${id}` }, answer(true), say("confirm")),
      button({ "data-key": `reject:${id}` }, answer(false), say("reject")),
    ),
  );
}

/**
 * Every instance lists the same browsers. One counts as connected if it is to any of them.
 * @param {Instance[]} instances
 */
export function browsers(instances) {
  /** @type {Map<string, Browser & {instance: string}>} */
  const all = new Map();
  for (const at of instances) {
    for (const browser of at.browsers ?? []) {
      if (!all.get(browser.id)?.connected) all.set(browser.id, { ...browser, instance: at.id });
    }
  }
  const rows = [...all.values()].map(({ id, name, connected, instance }) =>
    h(
      "li",
      "row",
      h("div", "grow", foreign(name), h("p", connected ? "small good" : "small soft", say(connected ? "connected" : "disconnected"))),
      button({ class: "danger", "data-key": `unpair:${instance}:${id}`, "aria-label": `${say("unpair")}: ${name}` }, () => act(instance, "unpair", { id }, say("unpaired")), say("unpair")),
    ),
  );
  return [h("h2", "", say("browsers")), rows.length ? h("ul", "card", ...rows) : h("p", "empty", say("noBrowsers"))];
}
