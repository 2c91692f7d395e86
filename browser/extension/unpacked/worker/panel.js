import { canGive, iconAddress } from "./choices.js";
import { ignore } from "./refusal.js";

/**
 * @typedef {Awaited<ReturnType<Panel["state"]>>} State
 * @typedef {{type: "show" | "pair" | "confirm" | "cancel" | "unpair" | "give" | "withdraw" | "annotate", tabId?: number, code?: string, conversation?: string}} Action
 */

/** The worker's side of the popup: it sends the state, and does what the person chooses. */
export class Panel {
  #network;
  #holdings;
  /** The open popups, with the tab that each is about. @type {Map<chrome.runtime.Port, number | undefined>} */
  #open = new Map();

  /** @param {import("./network.js").Network} network @param {import("./holdings.js").Holdings} holdings */
  constructor(network, holdings) {
    this.#network = network;
    this.#holdings = holdings;
  }

  /** @param {chrome.runtime.Port} port */
  connect(port) {
    if (port.sender?.url !== chrome.runtime.getURL("popup/popup.html")) return port.disconnect();
    port.onDisconnect.addListener(() => this.#open.delete(port));
    port.onMessage.addListener(async (/** @type {Action} */ action) => {
      if (action.type === "show") this.#open.set(port, action.tabId);
      const failed = await this.#act(action).then(
        () => false,
        () => true,
      );
      this.refresh();
      if (this.#open.has(port)) port.postMessage({ done: action.type, failed });
    });
    this.#network.search();
  }

  refresh() {
    for (const [port, tabId] of this.#open) {
      this.state(tabId)
        .then((state) => port.postMessage({ state }))
        .catch(ignore);
    }
  }

  /** @param {number | undefined} tabId */
  async state(tabId) {
    const [tab, fileAccess] = await Promise.all([chrome.tabs.get(tabId ?? 0).catch(ignore), chrome.extension.isAllowedFileSchemeAccess()]);
    const { credentials, offer, failure, links, unproven } = this.#network;
    const conversations = this.#conversations();
    const url = tab?.url ?? "";
    return {
      paired: Boolean(credentials),
      connected: links.size > 0,
      unproven: unproven.size > 0,
      failure,
      offer: offer && { code: offer.code, confirmed: Boolean(offer.confirmed) },
      conversations: conversations.map(({ key, label }) => ({ key, label })),
      tab: { title: tab?.title ?? "", url, icon: iconAddress(url), holder: this.#holdings.at(tabId)?.conversation.label },
      obstacle: !tab || !canGive(tab) ? "internalPage" : url.startsWith("file:") && !fileAccess ? "noFileAccess" : "",
      others: conversations
        .flatMap((conversation) => this.#holdings.of(conversation))
        .filter((holding) => holding.tabId !== tabId)
        .map(({ tabId, info, conversation }) => ({ tabId, title: info.title || info.url, icon: iconAddress(info.url), holder: conversation.label })),
    };
  }

  #conversations() {
    return [...this.#network.links].sort(([a], [b]) => a - b).flatMap(([, link]) => [...link.conversations.values()]);
  }

  /** @param {Action} action */
  async #act({ type, tabId = 0, code = "", conversation: key }) {
    switch (type) {
      case "pair":
        return this.#network.pair();
      case "confirm":
        return void this.#network.confirm(code);
      case "cancel":
        return this.#network.cancel();
      case "unpair":
        return this.#network.unpair();
      case "withdraw":
        return this.#holdings.release(this.#holdings.at(tabId));
      case "give":
        return this.#give(key, tabId);
      case "annotate": {
        // Giving it again gives the site that it is on now.
        const holder = this.#holdings.at(tabId)?.conversation;
        if (holder) await this.#holdings.give(holder, await chrome.tabs.get(tabId));
        const { conversation, info } = this.#holdings.at(tabId) ?? (await this.#give(key, tabId));
        return conversation.link.tell({ type: "annotate", conversation: conversation.number, target: info.targetId });
      }
    }
  }

  /** @param {string | undefined} key @param {number} tabId */
  async #give(key, tabId) {
    const conversation = this.#conversations().find((candidate) => candidate.key === key);
    if (conversation) await this.#holdings.give(conversation, await chrome.tabs.get(tabId));
    const holding = this.#holdings.at(tabId);
    if (!conversation || !holding) throw new Error("the conversation has ended");
    return holding;
  }
}
