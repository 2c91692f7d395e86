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

/** For a call that fails only because its tab or port has gone. */
export function ignore() {}
