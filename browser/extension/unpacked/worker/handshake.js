// What is said on a socket before it is trusted. Nothing about the browser's tabs is.
import { fromBase64, newExchange, proofs, toBase64 } from "./keys.js";

export const PROTOCOL = 1;
const GREETING_MS = 10_000;

/** @typedef {{id: string, key: string}} Credentials */

/**
 * Resolves with the next event of a type, and rejects when the socket closes first.
 * @param {WebSocket} socket @param {"open" | "message"} type @returns {Promise<any>}
 */
function next(socket, type) {
  return new Promise((resolve, reject) => {
    const closed = () => reject(new Error("the socket closed"));
    if (socket.readyState === WebSocket.CLOSED) closed();
    socket.addEventListener(type, resolve, { once: true });
    socket.addEventListener("close", closed, { once: true });
  });
}

/** @param {WebSocket} socket @param {object} greeting */
async function ask(socket, greeting) {
  socket.send(JSON.stringify(greeting));
  return JSON.parse((await next(socket, "message")).data);
}

/**
 * Opens a socket for a greeting, and closes it if that fails or is slow.
 * @template T @param {number} port @param {(socket: WebSocket) => Promise<T>} greet
 */
async function dial(port, greet) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/extension`);
  const timer = setTimeout(() => socket.close(), GREETING_MS);
  try {
    await next(socket, "open");
    return await greet(socket);
  } catch (error) {
    socket.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Returns a socket whose other end holds our key. Listen to it before awaiting anything else.
 * @param {number} port @param {Credentials} credentials
 */
export function prove(port, credentials) {
  return dial(port, async (socket) => {
    const nonce = crypto.getRandomValues(new Uint8Array(32));
    const answer = await ask(socket, { type: "hello", protocol: PROTOCOL, browser: credentials.id, nonce: toBase64(nonce) });
    const { check, make } = await proofs(credentials.key, port, nonce, fromBase64(answer.nonce));
    if (!(await check(fromBase64(answer.proof)))) throw new Error("the server does not hold our key");
    socket.send(JSON.stringify({ type: "proof", proof: toBase64(await make()) }));
    return socket;
  });
}

/**
 * Agrees on a key and a code. The key counts once the person has confirmed the code on both sides.
 * @param {number} port
 */
export function offer(port) {
  return dial(port, async (socket) => {
    const exchange = await newExchange();
    const answer = await ask(socket, { type: "pair", protocol: PROTOCOL, browser: browserName(), commitment: toBase64(exchange.commitment) });
    const { code, ...credentials } = await exchange.agree(fromBase64(answer.key), port);
    socket.send(JSON.stringify({ type: "key", key: toBase64(exchange.key) }));
    return {
      code,
      credentials,
      socket,
      /** Resolves with whether the other side confirmed too. */
      confirm: () =>
        ask(socket, { type: "confirm" }).then(
          (last) => last.type === "paired",
          () => false,
        ),
    };
  });
}

function browserName() {
  /** @type {{brand: string}[]} */
  const brands = Reflect.get(navigator, "userAgentData")?.brands ?? [];
  return brands.find(({ brand }) => !/Chromium|Not.A.Brand/i.test(brand))?.brand ?? "Chromium";
}
