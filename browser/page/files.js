// File inputs.

/** @param {{ref: number, count: number}} request @returns {number} the file input's ref, or 0 if a click has to open a chooser */
function prepareUpload({ ref, count }) {
  const given = elementOf(ref);
  const input = given instanceof HTMLLabelElement ? given.control : given;
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return 0;
  if (isDisabled(input)) throw new Refusal('disabled', `${describe(input)} is disabled; do what enables it first`);
  if (input.webkitdirectory) throw new Refusal('invalid_argument', `${describe(input)} takes a directory, which cannot be uploaded`);
  if (count > 1 && !input.multiple) throw new Refusal('invalid_argument', `files: ${describe(input)} takes one file, not ${count}`);
  watch(input);
  return entryOf(input).number;
}

/** An input that the page cannot see, for finding out whether the browser has our files. @type {HTMLInputElement | null} */
let trialInput = null;

function fileProbe() {
  trialInput = /** @type {HTMLInputElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'input'));
  return Object.assign(trialInput, { type: 'file', multiple: true });
}

function fileFacts() {
  const facts = [...trialInput?.files ?? []].map((file) => ({ size: file.size, modified: file.lastModified }));
  trialInput = null;
  return facts;
}
