import { PROTOCOL, offer, prove } from "./handshake.js";
import { Link } from "./link.js";
import { PORTS } from "./ports.js";
import { ignore } from "./refusal.js";

const STORE_VERSION = 1;
const TICK_MS = 1000;
// Every tick looks at the first few free ports, where a new process will be; every fifth looks at all.
const LIKELY_PORTS = 2;
const SWEEP_TICKS = 5;
const PING_TICKS = 20;

/** Finds the Reins processes on this machine, pairs with one, and keeps a link to all that share the pairing. */
export class Network {
  /** @type {import("./handshake.js").Credentials | undefined} */
  credentials;
  /** @type {Map<number, Link>} */
  links = new Map();
  /** @type {(Awaited<ReturnType<typeof offer>> & {port: number, confirmed?: boolean}) | undefined} */
  offer;
  /** Why the last pairing came to nothing, as the name of a message. */
  failure = "";
  /** Ports where a Reins answers but does not hold our key. @type {Set<number>} */
  unproven = new Set();
  onChange = () => {};

  /** @type {Set<number>} */
  #dialling = new Set();
  /** Ports held by other programs, which are asked less often. @type {Set<number>} */
  #foreign = new Set();
  /** Ports whose pairing the person turned down. @type {Set<number>} */
  #declined = new Set();
  #requests;

  /** @param {import("./requests.js").Requests} requests */
  constructor(requests) {
    this.#requests = requests;
  }

  async start() {
    const { pairing } = /** @type {Record<string, any>} */ (await chrome.storage.local.get("pairing"));
    if (pairing?.version === STORE_VERSION) this.credentials = { id: pairing.id, key: pairing.key };
    this.onChange();
    this.search();
    let ticks = 0;
    setInterval(() => this.#tick(++ticks), TICK_MS);
  }

  /** @param {number} ticks */
  #tick(ticks) {
    if (ticks % PING_TICKS === 0 && (this.credentials || this.offer)) {
      // A call to the browser keeps the worker running, so that a new process is found within a tick.
      chrome.runtime.getPlatformInfo();
      for (const link of this.links.values()) link.tell({ type: "ping" });
    }
    const likely = PORTS.filter((port) => !this.links.has(port) && !this.#foreign.has(port) && !this.unproven.has(port));
    this.search(ticks % SWEEP_TICKS === 0 ? PORTS : likely.slice(0, LIKELY_PORTS));
  }

  search(ports = PORTS) {
    for (const port of ports) {
      if (!this.credentials || this.links.has(port) || this.#dialling.has(port)) continue;
      this.#dialling.add(port);
      this.#connect(port, this.credentials).finally(() => this.#dialling.delete(port));
    }
  }

  /**
   * Asks with a plain request, since the browser slows down sockets after failed ones.
   * @param {number} port @returns {Promise<{watched: boolean} | undefined>}
   */
  async #probe(port) {
    this.#foreign.delete(port);
    try {
      const response = await fetch(`http://127.0.0.1:${port}/extension`, {
        method: "POST",
        credentials: "omit",
        redirect: "manual",
        signal: AbortSignal.timeout(3000),
      });
      const answer = await response.json().catch(ignore);
      if (answer?.reins === PROTOCOL) return answer;
      this.#foreign.add(port);
    } catch {
      // Nothing listens there.
    }
  }

  /** @param {number} port @param {import("./handshake.js").Credentials} credentials */
  async #connect(port, credentials) {
    const found = await this.#probe(port);
    const socket = found && (await prove(port, credentials).catch(ignore));
    if (credentials !== this.credentials) return socket?.close();
    const before = this.unproven.delete(port);
    if (found && !socket) this.unproven.add(port);
    if (socket) {
      const link = new Link(socket, this.#requests, {
        changed: () => this.onChange(),
        unpaired: () => this.#keep(undefined),
        closed: () => this.links.delete(port),
      });
      this.links.set(port, link);
    }
    if (socket || before !== this.unproven.has(port)) this.onChange();
  }

  /** Offers a pairing to one process: by preference one where somebody is watching for it. */
  async pair() {
    const answers = await Promise.all(PORTS.map(async (port) => ({ port, found: await this.#probe(port) })));
    /** @param {typeof answers[number]} answer */
    const rank = ({ port, found }) => 2 * Number(this.#declined.has(port)) + Number(!found?.watched);
    const port = answers.filter(({ found }) => found).sort((a, b) => rank(a) - rank(b))[0]?.port;
    const agreed = port ? await offer(port).catch(ignore) : undefined;
    this.cancel();
    this.failure = agreed ? "" : port ? "pairingFailed" : "notRunning";
    if (agreed) {
      const current = (this.offer = { ...agreed, port });
      agreed.socket.addEventListener("close", () => {
        if (this.offer !== current) return;
        this.cancel();
        this.failure = "pairingFailed";
        this.onChange();
      });
    } else if (port) {
      this.#declined.add(port);
    }
    this.onChange();
  }

  /** The person says that the codes match. @param {string} code the one that they saw */
  async confirm(code) {
    const current = this.offer;
    if (current?.code !== code || current.confirmed) return;
    current.confirmed = true;
    this.onChange();
    if ((await current.confirm()) && this.offer === current) {
      this.cancel();
      this.#declined.clear();
      await this.#keep(current.credentials);
    }
  }

  cancel() {
    if (!this.offer) return;
    this.#declined.add(this.offer.port);
    this.offer.socket.close();
    this.offer = undefined;
    this.onChange();
  }

  /** Forgets the pairing, here and in the processes that are running. */
  unpair() {
    for (const link of this.links.values()) link.tell({ type: "unpair" });
    return this.#keep(undefined);
  }

  /** @param {import("./handshake.js").Credentials | undefined} credentials */
  async #keep(credentials) {
    this.credentials = credentials;
    this.unproven.clear();
    for (const link of this.links.values()) link.close();
    await (credentials ? chrome.storage.local.set({ pairing: { version: STORE_VERSION, ...credentials } }) : chrome.storage.local.remove("pairing"));
    this.search();
    this.onChange();
  }
}
