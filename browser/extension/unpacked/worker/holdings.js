import { canGive, canKeep, targetIds } from "./choices.js";
import { Refusal, ignore, noFileAccess, notGiven } from "./refusal.js";
import { wake } from "./wake.js";

/**
 * @typedef {import("./link.js").Conversation} Conversation
 * @typedef {{link: import("./link.js").Link, header: string}} Channel where a transport's messages go
 * @typedef {{targetId: string, type: "page", title: string, url: string, openerId?: string, givenAt?: string}} TargetInfo
 * @typedef {object} Holding
 * @property {number} tabId
 * @property {Conversation} conversation
 * @property {TargetInfo} info
 * @property {{id: string, channel: Channel}} [session] while the debugger is attached
 */

/** Which conversation has which tab. Every command is checked against this. */
export class Holdings {
  /** @type {(holding: Holding) => void} */
  onRelease = () => {};
  onChange = () => {};

  /** @type {Map<number, Holding>} */
  #byTab = new Map();

  /** @param {number | undefined} tabId */
  at(tabId) {
    return this.#byTab.get(tabId ?? 0);
  }

  /** @param {Conversation | undefined} conversation */
  of(conversation) {
    return [...this.#byTab.values()].filter((holding) => holding.conversation === conversation);
  }

  /** @param {Conversation | undefined} conversation @param {string} targetId */
  find(conversation, targetId) {
    return this.of(conversation).find(({ info }) => info.targetId === targetId);
  }

  /**
   * Hands a tab over, on the person's word.
   * @param {Conversation} conversation @param {chrome.tabs.Tab | undefined} tab
   */
  async give(conversation, tab) {
    if (!tab?.id || !canGive(tab)) throw new Refusal("not_found", "that tab has closed, or shows one of the browser's own pages");
    if (tab.url?.startsWith("file:") && !(await chrome.extension.isAllowedFileSchemeAccess())) throw noFileAccess();
    await wake(tab);
    conversation.link.send(await this.take(conversation, tab.id, { givenAt: tab.url }));
  }

  /**
   * Records a holder, and returns the message that tells it so.
   * @param {Conversation} conversation @param {number} tabId @param {Partial<TargetInfo>} origin
   */
  async take(conversation, tabId, origin) {
    const [ids, tab] = await Promise.all([targetIds(), chrome.tabs.get(tabId)]);
    const [targetId, other] = [ids.get(tabId), this.at(tabId)];
    if (!targetId || !canKeep(tab) || conversation.link.conversations.get(conversation.number) !== conversation) throw notGiven();
    if (other && other.conversation !== conversation) {
      throw new Refusal("unavailable", `the tab is held by ${JSON.stringify(other.conversation.label)}; the person can withdraw it in the extension's popup`);
    }
    /** @type {TargetInfo} */
    const info = { ...origin, targetId, type: "page", title: tab.title ?? "", url: tab.url ?? "" };
    this.#byTab.set(tabId, Object.assign(other ?? { tabId, conversation }, { info }));
    mark(tabId, true);
    // Discarding replaces a tab, which would end the grant.
    chrome.tabs.update(tabId, { autoDiscardable: false }).catch(ignore);
    this.onChange();
    return JSON.stringify({ type: "held", conversation: conversation.number, tab: info });
  }

  /** @param {Holding | undefined} holding @param {boolean} [closed] whether that is because the tab has closed */
  release(holding, closed) {
    if (!holding || this.at(holding.tabId) !== holding) return;
    const { tabId, conversation, info } = holding;
    this.#byTab.delete(tabId);
    conversation.link.tell({ type: "released", conversation: conversation.number, target: info.targetId, closed });
    this.onRelease(holding);
    mark(tabId, false);
    chrome.tabs.update(tabId, { autoDiscardable: true }).catch(ignore);
    this.onChange();
  }

  /** @param {chrome.tabs.Tab} tab */
  updated(tab) {
    const holding = this.at(tab.id);
    if (!holding) return;
    if (!canKeep(tab)) return this.release(holding);
    const { conversation, info } = holding;
    const { title = "", url = "" } = tab;
    if (title === info.title && url === info.url) return;
    mark(holding.tabId, true); // a navigation clears the badge
    conversation.link.tell({ type: "changed", conversation: conversation.number, tab: Object.assign(info, { title, url }) });
    this.onChange();
  }
}

/** @param {number} tabId @param {boolean} held */
export function mark(tabId, held) {
  chrome.action.setBadgeText({ tabId, text: held ? "AI" : "" }).catch(ignore);
}
