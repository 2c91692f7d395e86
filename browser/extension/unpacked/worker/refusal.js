/** An error that the model or the person should read, with one of Reins's codes. */
export class Refusal extends Error {
  /** @param {string} code @param {string} text */
  constructor(code, text) {
    super(`${code}: ${text}`);
  }
}

export const notGiven = () => new Refusal("not_granted", "the tab was closed or is not given to this conversation; call browser_tabs");

export const noFileAccess = () =>
  new Refusal(
    "unavailable",
    "the browser keeps local files from the Reins extension; ask the person to turn on 'Allow access to file URLs' in the extension's details, at chrome://extensions",
  );

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Gives the cause behind one of the browser's own errors, where it is known. @param {string} message */
export const explain = (message) =>
  message.includes("URL of different extension")
    ? new Refusal(
        "unavailable",
        "another extension, such as a password manager, shows a frame in this tab, and the browser keeps us out until it goes; ask the person to dismiss it or reload the tab",
      )
    : new Error(message);

/** @param {unknown} error */
export const protocolError = (error) => ({ code: error instanceof Refusal ? -32900 : -32000, message: messageOf(error) });

/** For a call that fails only because its tab or port has gone. */
export function ignore() {}
