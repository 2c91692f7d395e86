// The entry point. Go joins this directory's files into one function, which runs in an isolated world:
// it shares the page's DOM, but none of its scripts' objects.

/** A failure that Go reports under a code of the wire contract. */
class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {Record<string, (argument: any) => unknown>} */
const methods = {
  walk, select, requireSelector, requireFrame, node, drift, state, checkedNow, extract, changed,
  suspects, earlySuspects, keepEarly, adopt, tellListening, watch, settle: settleAndWalk, redrawn, unwatch,
  aim, aimThrough, focus, focused, requireTyped, drained, verdict, clickVerdict, landed, scroll, prepareFill: fillInTurn, prepareSelect, readBack: readBackInTurn, recheck, prepareUpload, fileInput, fileProbe, fileFacts,
  paste, copyBack, slid, pickOption, listState, prepareSearch, scrollOptions,
  view, showPoint, box, boxThrough, boxesThrough, controlBoxes, mark, unmark,
  overlay, eachOverlay, pong, veil, showBar, hideBar, dodge,
};

const api = {
  /**
   * Calls a method for its value. Go owns the ref counter, so that it outlives the document. It also says
   * how many passwords it has been told, since it does not read every reply.
   * @param {string} method @param {unknown} argument @param {number} next @param {string} prefix @param {number} told
   */
  async value(method, argument, next, prefix, told) {
    refs.next = Math.max(refs.next, next);
    refs.prefix = prefix;
    let reply;
    try {
      reply = { value: await methods[method](argument) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      reply = { error: { code: error.code, message: error.message.toWellFormed() } };
    }
    return { ...reply, next: refs.next, secrets: secretList.slice(told), told: secretList.length };
  },

  /** @param {string} name @param {(kit: object) => Record<string, (argument: unknown) => unknown>} build */
  install(name, build) {
    if (!overlays.has(name)) overlays.set(name, build(kitFor(name)));
  },

  /** Calls a method that takes or returns nodes. @param {string} method @param {unknown[]} args */
  object(method, ...args) {
    return methods[method](args);
  },
};
