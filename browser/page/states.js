// Values and states of controls. Passwords never leave as values.

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();
/** @type {Set<string>} */
const knownSecrets = new Set();
/** Passwords for Go to strike from page text, URLs and logs. @type {string[]} */
const secretList = [];

const PICKER_TYPES = words('date time month week datetime-local color range');

/** A field stays secret after a "show password" switch changes its type or replaces it. @param {Element} el */
function isSecret(el) {
  if (!(el instanceof HTMLInputElement) || !FIELD_ROLES.has(INPUT_ROLES.get(el.type) ?? 'textbox')) return false;
  const secret = el.type === 'password' || passwordFields.has(el) || /-password/.test(el.autocomplete) ||
    /pass(word|wd|phrase)(?!.?(hint|len))|(^|[^a-z])(pwd|pass)$/i.test(el.name || el.id) ||
    (el.value !== '' && (getComputedStyle(el).getPropertyValue('-webkit-text-security') || 'none') !== 'none');
  if (secret) {
    passwordFields.add(el);
    keepSecret(el.value);
  }
  return secret || knownSecrets.has(el.value);
}

/** @param {string} value */
function keepSecret(value) {
  if (!value || knownSecrets.has(value)) return;
  knownSecrets.add(value);
  secretList.push(value.toWellFormed());
}

/** @param {Element} el @returns {string} */
function valueOf(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => squeeze(option.label)).join(', ');
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(', ');
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLProgressElement) return el.position < 0 ? '' : String(el.value);
  if (el instanceof HTMLMeterElement) return String(el.value);
  const stated = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  if (stated !== null || !(el instanceof HTMLElement)) return stated ?? '';
  return el.isContentEditable ? withoutGlyphs(editorText(el)).replace(/\u00a0/g, ' ').trim() : squeeze(withoutGlyphs(el.innerText));
}

/** A line for each paragraph, where innerText would put an empty one between them. @param {HTMLElement} el */
function editorText(el) {
  const blocks = [...el.childNodes].filter((child) => !(child instanceof Text) || child.data.trim());
  if (!blocks.every((child) => child instanceof HTMLElement && /block|list-item/.test(styleOf(child).display))) return el.innerText;
  return blocks.map((block) => /** @type {HTMLElement} */ (block).innerText.replace(/\n$/, '')).join('\n');
}

/** @param {Element} el @returns {boolean | 'mixed'} */
function checkedOf(el) {
  if (el instanceof HTMLInputElement && isLabelOperated(el)) return el.type === 'checkbox' && el.indeterminate ? 'mixed' : el.checked;
  const stated = el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed');
  return stated === 'mixed' ? stated : stated === 'true';
}

/** @param {Element} el */
function isDisabled(el) {
  return el.matches(':disabled') || el.closest('[aria-disabled]')?.getAttribute('aria-disabled') === 'true';
}

/** @param {Element} el */
function isReadOnly(el) {
  return /** @type {HTMLInputElement} */ (el).readOnly === true || el.getAttribute('aria-readonly') === 'true';
}

/** @param {Element} el */
function isModal(el) {
  return el.getAttribute('aria-modal') === 'true' || el.matches('dialog:modal');
}

/** What follows the name and ref on an element's line. @param {Element} el @param {string} role @param {string} name */
function statesOf(el, role, name) {
  let states = '';
  const field = FIELD_ROLES.has(role) || el instanceof HTMLSelectElement;
  if (el instanceof HTMLInputElement && (el.type === 'file' || (PICKER_TYPES.has(el.type) && el.type !== 'range'))) states += ` type=${el.type}`;
  if (field || role === 'progressbar' || role === 'meter' || states) {
    const value = role === 'progressbar' && !('position' in el) && !el.hasAttribute('aria-valuenow') ? '' : valueOf(el);
    const hint = squeeze(el.getAttribute('placeholder') ?? '');
    if (isSecret(el)) states += value ? ' filled' : '';
    else if (value) states += ` value=${quote(value)}`;
    if (role === 'textbox' && isPartlyDrawn(el)) states += ' partial';
    if (!value && hint && hint !== name) states += ` placeholder=${quote(hint)}`;
  }
  if (role === 'heading') {
    const level = Number(el.getAttribute('aria-level')) || Number(el.localName[1]) || 2;
    return level > 1 ? ` level=${level}` : '';
  }
  if (CHECK_ROLES.has(role) || el.hasAttribute('aria-pressed')) {
    const checked = checkedOf(el);
    if (checked) states += checked === 'mixed' ? ' mixed' : CHECK_ROLES.has(role) ? ' checked' : ' pressed';
  }
  if (el instanceof HTMLOptionElement ? el.selected : el.getAttribute('aria-selected') === 'true') states += ' selected';
  const expanded = expandedOf(el);
  if (expanded === 'true' || expanded === 'false') states += expanded === 'true' ? ' expanded' : ' collapsed';
  if ((CONTROL_ROLES.has(role) || field) && isDisabled(el)) states += ' disabled';
  if (field || CHECK_ROLES.has(role)) {
    if (isReadOnly(el)) states += ' readonly';
    if (el.matches(':required,[aria-required=true]')) states += ' required';
    if (isInvalid(el)) states += ' invalid';
  }
  if ((role === 'dialog' || role === 'alertdialog') && isModal(el)) states += ' modal';
  return states;
}

/** @param {Element} el */
function expandedOf(el) {
  if (el.localName === 'summary') return String(el.parentElement?.hasAttribute('open'));
  const popover = /** @type {HTMLButtonElement} */ (el).popoverTargetElement;
  return el.getAttribute('aria-expanded') ?? (popover ? String(popover.matches(':popover-open')) : null);
}

/** A required field that nobody has touched is not yet wrong. @param {Element} el */
function isInvalid(el) {
  const stated = el.getAttribute('aria-invalid');
  if (stated) return stated !== 'false';
  return el.matches(':invalid') && (!(/** @type {HTMLInputElement} */ (el).validity.valueMissing) || el.matches(':user-invalid'));
}
