// The cryptography of pairing and proof; pairing.go and proof.go have the other side.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

const CURVE = { name: "ECDH", namedCurve: "P-256" };

export async function newExchange() {
  const pair = await crypto.subtle.generateKey(CURVE, false, ["deriveBits"]);
  const key = new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey));
  return {
    key,
    commitment: new Uint8Array(await crypto.subtle.digest("SHA-256", key)),
    /** @param {Bytes} theirs @param {number} port */
    async agree(theirs, port) {
      const other = await crypto.subtle.importKey("raw", theirs, CURVE, false, []);
      const secret = await crypto.subtle.deriveBits({ name: "ECDH", public: other }, pair.privateKey, 256);
      const bits = await crypto.subtle.deriveBits(
        { name: "HKDF", hash: "SHA-256", salt: Uint8Array.of(...key, ...theirs), info: utf8(`reins pairing ${port}`) },
        await crypto.subtle.importKey("raw", secret, "HKDF", false, ["deriveBits"]),
        52 * 8,
      );
      const digits = String(new DataView(bits).getUint32(48) % 1e6).padStart(6, "0");
      return {
        key: toBase64(new Uint8Array(bits, 0, 32)),
        id: Array.from(new Uint8Array(bits, 32, 16), (byte) => byte.toString(16).padStart(2, "0")).join(""),
        code: `${digits.slice(0, 3)} ${digits.slice(3)}`,
      };
    },
  };
}

/** @param {string} secret @param {number} port @param {Bytes} ours @param {Bytes} theirs */
export async function proofs(secret, port, ours, theirs) {
  const key = await crypto.subtle.importKey("raw", fromBase64(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign", "verify"]);
  /** @param {string} role */
  const claim = (role) => Uint8Array.of(...utf8(`reins ${role} ${port} `), ...ours, ...theirs);
  return {
    /** @param {Bytes} proof */
    check: (proof) => crypto.subtle.verify("HMAC", key, proof, claim("server")),
    make: async () => new Uint8Array(await crypto.subtle.sign("HMAC", key, claim("extension"))),
  };
}
