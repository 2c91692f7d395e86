import { reply } from "./debuggers.js";

// How long after a page asks for a URL a download of it is taken to be that page's.
const MATCH_MS = 60_000;

/**
 * @typedef {import("./holdings.js").Channel} Channel
 * @typedef {{channel: Channel, frameId: string, url: string, since: number, guid?: string, itemId?: number}} Claim
 */

/**
 * Reports the downloads of driven tabs as CDP's Browser events, which extensions do not get. A page says
 * that one began and chrome.downloads how it ends; the URL joins the two. Others' are never reported.
 */
export class Downloads {
  /** @type {Claim[]} */
  #claims = [];

  /** @param {Channel} channel @param {{frameId: string, guid: string, url: string}} params */
  began(channel, params) {
    const { frameId, guid, url } = params;
    const expected = this.#claims.find((claim) => !claim.guid && claim.url === url);
    if (expected) expected.guid = guid;
    else this.#add({ channel, frameId, url, guid, since: Date.now() });
    reply(channel, { method: "Browser.downloadWillBegin", params });
  }

  /** A popup may turn into a download before the debugger is attached. @param {Channel} channel @param {string} frameId @param {string} url */
  expect(channel, frameId, url) {
    this.#add({ channel, frameId, url, since: Date.now() });
  }

  /** @param {Claim} claim */
  #add(claim) {
    this.#claims = [...this.#claims.filter(({ itemId, since }) => itemId || claim.since - since < MATCH_MS), claim];
  }

  /** @param {number} id */
  async changed(id) {
    if (!this.#claims.length) return;
    const [item] = await chrome.downloads.search({ id });
    const claim = item && this.#claimOf(item);
    if (!claim || (!item.filename && item.state === "in_progress")) return;
    claim.itemId = id;
    const { channel, frameId } = claim;
    if (!claim.guid) {
      claim.guid = crypto.randomUUID();
      const suggestedFilename = item.filename.split(/[\\/]/).at(-1);
      reply(channel, { method: "Browser.downloadWillBegin", params: { frameId, guid: claim.guid, url: item.finalUrl, suggestedFilename } });
    }
    const state = { in_progress: "inProgress", complete: "completed", interrupted: "canceled" }[item.state];
    const filePath = state === "completed" ? item.filename : undefined;
    reply(channel, { method: "Browser.downloadProgress", params: { guid: claim.guid, state, receivedBytes: item.bytesReceived, filePath } });
    if (state !== "inProgress") this.#claims = this.#claims.filter((other) => other !== claim);
  }

  /** @param {chrome.downloads.DownloadItem} item */
  #claimOf(item) {
    const start = Date.parse(item.startTime);
    const free = this.#claims.filter(
      ({ itemId, url, since }) => !itemId && Math.abs(start - since) < MATCH_MS && (url === item.finalUrl || url === item.url),
    );
    return this.#claims.find(({ itemId }) => itemId === item.id) ?? free.find(({ guid }) => guid) ?? free[0];
  }
}
