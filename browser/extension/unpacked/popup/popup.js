import { byId, chosenConversation, render, translate } from "./view.js";

/** @typedef {import("../worker/panel.js").Action} Action */

translate();
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const worker = chrome.runtime.connect();
/** @type {import("../worker/panel.js").State} */
let state;
let failed = false;

/** @param {Action["type"]} type @param {Partial<Action>} [more] */
const act = (type, more) => worker.postMessage({ type, tabId: tab?.id, conversation: chosenConversation(), ...more });
const draw = () => state && render(state, failed, (tabId) => act("withdraw", { tabId }));

worker.onMessage.addListener((message) => {
  state = message.state ?? state;
  failed = message.failed ?? failed;
  if (message.done === "annotate" && !failed) window.close();
  draw();
});
// The browser may stop the worker; connecting again starts it.
worker.onDisconnect.addListener(() => location.reload());

for (const type of /** @type {const} */ (["pair", "cancel", "unpair", "give", "withdraw", "annotate"])) {
  byId(type).addEventListener("click", () => act(type));
}
byId("again").addEventListener("click", () => act("pair"));
byId("confirm").addEventListener("click", () => act("confirm", { code: byId("code").textContent }));
byId("conversations").addEventListener("change", draw);
act("show");
