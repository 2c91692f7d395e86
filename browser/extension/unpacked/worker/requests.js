import { listChoices, targetIds } from "./choices.js";
import { reply } from "./debuggers.js";
import { Refusal, ignore, notGiven, protocolError } from "./refusal.js";

/**
 * @typedef {import("./link.js").Conversation} Conversation
 * @typedef {import("./holdings.js").Channel} Channel
 * @typedef {{id: number, method: string, params?: any, sessionId?: string}} Command
 */

/** Carries out what a Reins process asks, within the tabs that the asking conversation holds. */
export class Requests {
  #holdings;
  #debuggers;

  /** @param {import("./holdings.js").Holdings} holdings @param {import("./debuggers.js").Debuggers} debuggers */
  constructor(holdings, debuggers) {
    this.#holdings = holdings;
    this.#debuggers = debuggers;
  }

  /** @param {Conversation} conversation */
  ended(conversation) {
    for (const holding of this.#holdings.of(conversation)) this.#holdings.release(holding);
  }

  /** @param {Conversation | undefined} conversation @param {any} message @returns {Promise<object | void>} */
  async control(conversation, { type, target, tab }) {
    if (type === "sync") return;
    if (type === "list") return { choices: await listChoices(this.#holdings) };
    if (!conversation) throw notGiven();
    switch (type) {
      case "give":
        return this.#holdings.give(conversation, await tabOf(target));
      case "withdraw":
        return this.#holdings.release(this.#holdings.find(conversation, target));
      case "hangup":
        return this.#holdings.of(conversation).forEach((holding) => this.#debuggers.detach(holding));
      case "resume": {
        const found = await tabOf(tab.targetId);
        const held = found?.id && (await this.#holdings.take(conversation, found.id, { givenAt: tab.givenAt }).catch(ignore));
        return conversation.link.send(held || JSON.stringify({ type: "released", conversation: conversation.number, target: tab.targetId }));
      }
    }
  }

  /** @param {Channel} channel @param {Conversation | undefined} conversation @param {Command} command */
  async command(channel, conversation, command) {
    const { id, method, params = {}, sessionId } = command;
    try {
      if (conversation && method === "Target.createTarget" && !sessionId) return reply(channel, { id, result: await this.#open(conversation) });
      const holding = this.#holdings.find(conversation, (sessionId ?? params.targetId ?? params.sessionId ?? "").split(":")[0]);
      if (!holding) throw notGiven();
      if (sessionId) this.#debuggers.send(holding, channel, command);
      else reply(channel, { id, result: (await this.#onTarget(holding, channel, command)) ?? {} });
    } catch (error) {
      reply(channel, { id, error: protocolError(error) });
    }
  }

  /** @param {import("./holdings.js").Holding} holding @param {Channel} channel @param {Command} command */
  async #onTarget(holding, channel, { method, params }) {
    switch (method) {
      case "Target.getTargetInfo":
        this.#holdings.updated(await chrome.tabs.get(holding.tabId));
        return { targetInfo: holding.info };
      case "Target.attachToTarget":
        return { sessionId: await this.#debuggers.attach(holding, channel) };
      case "Target.detachFromTarget":
        return holding.session?.id === params.sessionId ? this.#debuggers.detach(holding) : undefined;
      case "Target.closeTarget":
        return this.#debuggers.close(holding);
      default:
        throw new Refusal("unavailable", `${method} is not available through the extension`);
    }
  }

  /** Opens a blank tab behind the person's own. @param {Conversation} conversation */
  async #open(conversation) {
    const url = "about:blank";
    const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
    const tab = windows.length ? await chrome.tabs.create({ url, active: false }) : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
    conversation.link.send(await this.#holdings.take(conversation, tab?.id ?? 0, {}));
    return { targetId: this.#holdings.at(tab?.id)?.info.targetId };
  }
}

/** @param {string} targetId */
async function tabOf(targetId) {
  const [tabId] = [...(await targetIds())].find(([, id]) => id === targetId) ?? [];
  return tabId ? chrome.tabs.get(tabId) : undefined;
}
