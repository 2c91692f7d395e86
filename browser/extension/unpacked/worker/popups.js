import { ignore } from "./refusal.js";

/** Gives the tabs that a driven tab opens to its conversation, and keeps them from coming to the front. */
export class Popups {
  #holdings;
  #debuggers;
  #downloads;
  /** The active tab of each window, and the one before it. @type {Map<number, {now: number, before?: number}>} */
  #active = new Map();

  /**
   * @param {import("./holdings.js").Holdings} holdings
   * @param {import("./debuggers.js").Debuggers} debuggers
   * @param {import("./downloads.js").Downloads} downloads
   */
  constructor(holdings, debuggers, downloads) {
    this.#debuggers = debuggers;
    this.#holdings = holdings;
    this.#downloads = downloads;
  }

  async start() {
    for (const { id = 0, windowId } of await chrome.tabs.query({ active: true })) this.activated({ tabId: id, windowId });
  }

  /** @param {{tabId: number, windowId: number}} active */
  activated({ tabId, windowId }) {
    const last = this.#active.get(windowId);
    if (last?.now !== tabId) this.#active.set(windowId, { now: tabId, before: last?.now });
  }

  /**
   * A tab's openerTabId would not do: the browser sets it on a new tab of the person's too.
   * @param {{sourceTabId: number, tabId: number, url: string}} details
   */
  opened({ sourceTabId, tabId, url }) {
    const opener = this.#holdings.at(sourceTabId);
    if (!opener?.session) return;
    const { conversation, info, session } = opener;
    this.#debuggers.attachEarly(tabId);
    this.#downloads.expect(session.channel, info.targetId, url);
    conversation.link.send(this.#holdings.take(conversation, tabId, { openerId: info.targetId }));
    this.#giveFocusBack(sourceTabId, tabId).catch(ignore);
  }

  /** The browser raises a popup. That is right only if the person was looking at its opener. @param {number} openerId @param {number} popupId */
  async #giveFocusBack(openerId, popupId) {
    const popup = await chrome.tabs.get(popupId);
    const { now, before } = this.#active.get(popup.windowId) ?? {};
    const theirs = now === popupId ? before : now;
    if (popup.active && theirs && theirs !== openerId) await chrome.tabs.update(theirs, { active: true });
  }
}
