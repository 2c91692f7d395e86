// The tabs that could be given. Nothing here attaches to a tab or wakes one.
import { toBase64 } from "./keys.js";
import { ignore } from "./refusal.js";

// The browser lets no extension into its store.
const STORES = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com\/addons)(\/|$)/;

/** @param {chrome.tabs.Tab} tab */
export const canGive = ({ url = "", incognito }) => !incognito && /^(https?|file):/.test(url) && !STORES.test(url);

/** A tab that is held may also pass through pages that a site makes. @param {chrome.tabs.Tab} tab */
export const canKeep = (tab) => canGive(tab) || (!tab.incognito && /^($|about:blank|blob:|data:)/.test(tab.url ?? ""));

/** The CDP target id of each tab, by tab id. */
export async function targetIds() {
  const targets = await chrome.debugger.getTargets();
  return new Map(targets.flatMap(({ type, tabId, id }) => (type === "page" && tabId ? [[tabId, id]] : [])));
}

/** @param {import("./holdings.js").Holdings} holdings */
export async function listChoices(holdings) {
  const [tabs, ids] = await Promise.all([chrome.tabs.query({}), targetIds()]);
  /** @type {Map<string, Promise<string | void>>} */
  const icons = new Map();
  const choices = tabs.filter((tab) => canGive(tab) && ids.has(tab.id ?? 0));
  return Promise.all(
    choices.map(async ({ id = 0, title, url = "", favIconUrl = "" }) => {
      if (favIconUrl && !icons.has(favIconUrl)) icons.set(favIconUrl, readIcon(url).catch(ignore));
      return { id: ids.get(id), title, url, holder: holdings.at(id)?.conversation.label, icon: await icons.get(favIconUrl) };
    }),
  );
}

/** The address of a page's icon in the browser's own cache, so that showing it asks no site. @param {string} page */
export const iconAddress = (page) => chrome.runtime.getURL(`_favicon/?size=32&pageUrl=${encodeURIComponent(page)}`);

/** @param {string} page */
async function readIcon(page) {
  const response = await fetch(iconAddress(page));
  return "data:image/png;base64," + toBase64(new Uint8Array(await response.arrayBuffer()));
}
