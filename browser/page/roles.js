// Roles, as Chromium's accessibility tree assigns them. Roles that get no line of their own are ''.

/** @param {string} list */
function words(list) {
  return new Set(list.split(' '));
}

const FIELD_ROLES = words('textbox searchbox combobox spinbutton slider');
const CHECK_ROLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
const CONTROL_ROLES = new Set([...FIELD_ROLES, ...CHECK_ROLES, ...words('button link menuitem option tab treeitem')]);
const CELL_ROLES = words('cell gridcell columnheader rowheader');
const CONTENT_NAMED_ROLES = new Set([...CHECK_ROLES, ...words('button link menuitem option tab treeitem heading')]);
const GROUP_ROLES = words('alert alertdialog application article banner complementary contentinfo dialog feed figure form ' +
  'grid group listbox log main menu menubar navigation radiogroup region search status table tablist tabpanel timer ' +
  'toolbar tooltip tree treegrid');
const NAMED_ONLY_ROLES = words('figure form region');
const LINE_ROLES = new Set([...CONTROL_ROLES, ...CELL_ROLES, ...GROUP_ROLES, ...words('heading image row listitem progressbar meter')]);
const PLAIN_ROLES = words('none presentation generic list paragraph rowgroup separator note document caption code term ' +
  'definition blockquote emphasis strong time mark math marquee scrollbar');

const TAG_ROLES = new Map(Object.entries({
  article: 'article', aside: 'complementary', button: 'button', dialog: 'dialog', fieldset: 'group', figure: 'figure',
  form: 'form', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', img: 'image',
  li: 'listitem', main: 'main', meter: 'meter', nav: 'navigation', option: 'option', output: 'status',
  progress: 'progressbar', search: 'search', section: 'region', summary: 'button', table: 'table', td: 'cell',
  textarea: 'textbox', th: 'columnheader', tr: 'row', canvas: 'canvas', video: 'video', audio: 'audio',
}));

const INPUT_ROLES = new Map(Object.entries({
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox',
  radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
}));

/** @param {Element} el @param {string} tag */
function roleOf(el, tag) {
  const stated = el.getAttribute('role');
  if (stated) {
    for (const role of stated.toLowerCase().split(/\s+/)) {
      if (LINE_ROLES.has(role)) return role;
      if (role === 'img') return 'image';
      if (PLAIN_ROLES.has(role)) {
        // A presentational role does not hide something that takes focus.
        const native = nativeRole(el, tag);
        return CONTROL_ROLES.has(native) ? native : '';
      }
    }
  }
  return nativeRole(el, tag);
}

/** @param {Element} el @param {string} tag */
function nativeRole(el, tag) {
  switch (tag) {
    case 'a':
    case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = /** @type {HTMLInputElement} */ (el);
      const role = INPUT_ROLES.get(type) ?? 'textbox';
      if (role === 'checkbox' && el.hasAttribute('switch')) return 'switch';
      return list && role !== 'slider' && FIELD_ROLES.has(role) ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (el);
      return size > 1 || (multiple && size !== 1) ? 'listbox' : 'combobox';
    }
    case 'header':
    case 'footer':
      if (climb(parentOf(el), (up) => up.matches('article,aside,main,nav,section,[role=main],[role=article]'))) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'svg':
      return el.hasAttribute('aria-label') || el.querySelector(':scope>title') ? 'image' : '';
  }
  return TAG_ROLES.get(tag) ?? (el.hasAttribute('contenteditable') && isEditor(el) ? 'textbox' : '');
}
