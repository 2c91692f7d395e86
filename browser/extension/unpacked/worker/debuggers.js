import { mark } from "./holdings.js";
import { Refusal, explain, ignore, messageOf, noFileAccess, notGiven, protocolError } from "./refusal.js";

/**
 * @typedef {import("./holdings.js").Holding} Holding
 * @typedef {import("./holdings.js").Channel} Channel
 */

const UNCLAIMED_MS = 5000;

// Commands that reach beyond their tab: to other targets, to other sites' data, or to the focus.
const BEYOND = /^(Browser\.|Storage\.|Tracing\.|Network\.(\w*Cookies?|clearBrowserCache|loadNetworkResource)$|Page\.bringToFront$|Target\.(?!(setAutoAttach|detachFromTarget)$))/;

/** @param {Channel} channel @param {object} message */
export function reply({ link, header }, message) {
  link.send(header + JSON.stringify(message));
}

/**
 * Presents chrome.debugger as flat CDP sessions. A tab's session id is "target:serial", and a frame's
 * adds ":" and the browser's own id.
 */
export class Debuggers {
  #holdings;
  #downloads;
  #serial = 0;
  // Changing the switch restarts the extension.
  #fileAccess = false;
  /** Popups that are attached to ahead of their session, with the events to pass on to it. @type {Map<number, [string, object][]>} */
  #early = new Map();

  /** @param {import("./holdings.js").Holdings} holdings @param {import("./downloads.js").Downloads} downloads */
  constructor(holdings, downloads) {
    this.#holdings = holdings;
    this.#downloads = downloads;
  }

  /** Lets go of tabs that an earlier run of the worker was attached to. */
  async start() {
    this.#fileAccess = await chrome.extension.isAllowedFileSchemeAccess();
    for (const { tabId, attached } of await chrome.debugger.getTargets()) {
      if (!tabId) continue;
      mark(tabId, false);
      if (attached) await chrome.debugger.detach({ tabId }).catch(ignore);
    }
  }

  /** Attaches to a popup at once: a dialog can be answered only by a debugger that saw it open. @param {number} tabId */
  attachEarly(tabId) {
    this.#early.set(tabId, []);
    chrome.debugger.attach({ tabId }, "1.3").catch(() => this.#early.delete(tabId));
    chrome.debugger.sendCommand({ tabId }, "Page.enable").catch(ignore);
    setTimeout(() => this.#early.delete(tabId) && chrome.debugger.detach({ tabId }).catch(ignore), UNCLAIMED_MS);
  }

  /** @param {Holding} holding @param {Channel} channel */
  async attach(holding, channel) {
    const { tabId, info } = holding;
    const missed = this.#early.get(tabId);
    if (!this.#early.delete(tabId)) await this.#attachNow(holding);
    const sessionId = `${info.targetId}:${++this.#serial}`;
    holding.session = { id: sessionId, channel };
    reply(channel, { method: "Target.attachedToTarget", params: { sessionId, targetInfo: info, waitingForDebugger: false } });
    for (const [method, params] of missed ?? []) this.event({ tabId }, method, params);
    return sessionId;
  }

  /** @param {Holding} holding */
  async #attachNow(holding) {
    const { tabId, info } = holding;
    this.detach(holding);
    await chrome.debugger.attach({ tabId }, "1.3").catch((error) => {
      if (info.url.startsWith("file:") && !this.#fileAccess) throw noFileAccess();
      throw explain(messageOf(error));
    });
    if (this.#holdings.at(tabId) !== holding) {
      chrome.debugger.detach({ tabId }).catch(ignore);
      throw notGiven();
    }
  }

  /** @param {Holding} holding */
  detach(holding) {
    if (!holding.session) return;
    chrome.debugger.detach({ tabId: holding.tabId }).catch(ignore);
    this.#end(holding);
  }

  /** @param {chrome.debugger.Debuggee} source @param {string} reason */
  async lost({ tabId = 0 }, reason) {
    const holding = this.#holdings.at(tabId);
    this.#early.delete(tabId);
    if (!holding?.session) return;
    // Cancel on the browser's debugging bar means "stop", so the tab is not attached to again.
    if (reason === "canceled_by_user") return this.#holdings.release(holding);
    // A tab that has closed should be reported as closed, not as detached.
    const { session } = holding;
    if (!(await chrome.tabs.get(tabId).catch(ignore))) this.#holdings.release(holding, true);
    else if (holding.session === session) this.#end(holding);
  }

  /** @param {Holding} holding */
  #end(holding) {
    const { session, info } = holding;
    holding.session = undefined;
    if (session) reply(session.channel, { method: "Target.detachedFromTarget", params: { sessionId: session.id, targetId: info.targetId } });
  }

  /** Closes through the debugger where it can, since chrome.tabs lets the page ask "Leave site?". @param {Holding} holding */
  async close({ tabId, info, session }) {
    if (!session) await chrome.debugger.attach({ tabId }, "1.3").catch(ignore);
    await chrome.debugger.sendCommand({ tabId }, "Target.closeTarget", { targetId: info.targetId }).catch(() => chrome.tabs.remove(tabId).catch(ignore));
    return { success: true };
  }

  /** @param {Holding} holding @param {Channel} channel @param {import("./requests.js").Command} command */
  send({ tabId, session }, channel, { id, method, params = {}, sessionId = "" }) {
    const [target, serial, child] = sessionId.split(":");
    if (session?.id !== `${target}:${serial}`) throw new Error("Session with given id not found.");
    if (BEYOND.test(method) && (method !== "Target.getTargetInfo" || params.targetId)) {
      throw new Refusal("not_granted", `${method} reaches beyond the tab`);
    }
    if (!this.#fileAccess && needsFiles(method, params)) throw noFileAccess();
    if (method === "Target.detachFromTarget") params = { sessionId: params.sessionId?.split(":")[2] };
    chrome.debugger.sendCommand({ tabId, sessionId: child }, method, params, (result) => {
      const failure = chrome.runtime.lastError?.message;
      if (failure === undefined) reply(channel, { id, result: result ?? {} });
      else if (failure.startsWith("{")) reply(channel, { id, error: JSON.parse(failure) });
      // Otherwise the debugger is lost, and the end of the session will fail the command with the cause.
      else if (!/^(Detached while|Debugger is not attached|No tab with)/.test(failure)) reply(channel, { id, error: protocolError(explain(failure)) });
    });
  }

  /** @param {chrome.debugger.DebuggerSession} source @param {string} method @param {any} params */
  event({ tabId = 0, sessionId: child }, method, params) {
    if (method.startsWith("Page.javascriptDialog")) this.#early.get(tabId)?.push([method, params]);
    const session = this.#holdings.at(tabId)?.session;
    if (!session) return;
    if (method === "Page.downloadWillBegin") return this.#downloads.began(session.channel, params);
    if (method === "Target.attachedToTarget" || method === "Target.detachedFromTarget") params.sessionId = `${session.id}:${params.sessionId}`;
    reply(session.channel, { method, params, sessionId: child ? `${session.id}:${child}` : session.id });
  }
}

/** @param {string} method @param {any} params */
function needsFiles(method, params) {
  return method === "DOM.setFileInputFiles" || params.data?.files?.length > 0 || (method === "Page.navigate" && /^file:/i.test(params.url));
}
