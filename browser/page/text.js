// Text as it goes into a snapshot.

/** @param {string} text */
function squeeze(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/** Icon fonts draw from the private use area, which means nothing as text. @param {string} text */
function withoutGlyphs(text) {
  return text.replace(/[\ue000-\uf8ff\u200b\u00ad]/g, '');
}

/** One JSON string on one line, whatever the page put in it. @param {string} text */
function quote(text) {
  if (!/[^ !#-[\]-~]/.test(text)) return `"${text}"`;
  return JSON.stringify(text.toWellFormed())
    .replace(/[\u0085\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** @param {string} text @param {number} [most] */
function brief(text, most = 60) {
  return quote(clip(text, most));
}

/** Go strikes out whole passwords, so one must not be cut in two. @param {string} text @param {number} most */
function clip(text, most) {
  if (text.length <= most) return text;
  for (const secret of knownSecrets) {
    const at = text.lastIndexOf(secret, most);
    if (at >= 0 && at + secret.length > most) most = at;
  }
  return `${text.slice(0, most)}…`;
}

/** Names an element in an error. @param {Element} el */
function describe(el) {
  const role = roleOf(el, el.localName);
  const name = (role && new Namer().name(el, role)) || (FIELD_ROLES.has(role) ? '' : textOf(el, 80));
  const id = el.getAttribute('id');
  const kind = role || (id && /^[\w-]{1,40}$/.test(id) ? `${el.localName}#${id}` : el.localName.slice(0, 40));
  return name ? `${kind} ${brief(name)}` : kind;
}
