// File inputs.

/** The file input that an element is or labels. @param {[number]} args */
function fileInput([ref]) {
  const given = node([ref]);
  const input = given instanceof HTMLLabelElement ? given.control : given;
  return input instanceof HTMLInputElement && input.type === 'file' ? input : null;
}

/** @param {{ref: number, count: number}} request */
function prepareUpload({ ref, count }) {
  elementOf(ref);
  const input = fileInput([ref]);
  if (!input) return;
  if (isDisabled(input)) throw new Refusal('disabled', `${describe(input)} is disabled; do what enables it first`);
  if (input.webkitdirectory) throw new Refusal('invalid_argument', `${describe(input)} takes a directory, which cannot be uploaded`);
  if (count > 1 && !input.multiple) throw new Refusal('invalid_argument', `files: ${describe(input)} takes one file, not ${count}`);
  watch(input);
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
