// How each kind of element is written into the outline.

// A closed select lists this many options; a read by selector or query lists them all.
const LISTED_OPTIONS = 20;
// Content longer than this goes under its node instead of in its name.
const LONG_NAME = 250;
const PLAIN_TAGS = words('span div p code em strong b i pre dl dt dd ul');
const ITEM_CONTROLS = 'button,input,select,textarea,[role=button],[role=checkbox],[role=switch]';

/**
 * @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style
 * @param {number} flags @param {boolean} scrolls whether the element scrolls its own content
 */
function writeElement(w, el, tag, style, flags, scrolls) {
  const role = flags & UNUSUAL ? roleOf(el, tag) : PLAIN_TAGS.has(tag) ? '' : nativeRole(el, tag);
  const unseen = (flags & UNSEEN) !== 0;
  if (tag === 'iframe' || tag === 'frame' || (tag === 'object' && isFrame(el))) return unseen ? undefined : writeFrame(w, el);
  if (flags & UNUSUAL && el.ariaHidden === 'true' && isGutter(el)) return;
  if (w.plain) return writePlain(w, el, tag, style, flags, role);

  const pointer = style.cursor === 'pointer' || style.cursor === 'grab';
  const inner = pointer ? flags | POINTER : flags & ~POINTER;
  if (CONTROL_ROLES.has(role) || tag === 'select') {
    const operable = !unseen || ((flags & UNSEEN) === FADED && style.pointerEvents !== 'none' && el.ariaHidden !== 'true');
    if (operable && !(tag === 'textarea' && isDecoy(el)) && !(w.view && w.isOutOfView(el, w.view))) writeControl(w, el, tag, style, inner, role);
    return;
  }
  if (unseen) return LEAF_TAGS.has(tag) ? undefined : w.content(el, tag, style, inner);
  if (tag === 'label' && el instanceof HTMLLabelElement && el.control) return writeLabel(w, el, el.control, style, inner);

  // A list that listens does so for its items.
  if ((tag === 'ul' || tag === 'ol') && !pointer && w.listening.delete(el)) for (const item of el.children) w.listening.add(item);
  const acts = ((pointer && !(flags & (POINTER | IN_CONTROL))) || ((flags & UNUSUAL) !== 0 && el.getAttribute('draggable') === 'true') ||
    (w.listening.has(el) && !(flags & IN_LABEL && !el.textContent) && !exceeds(el, LARGE))) && tag !== 'body' && tag !== 'html';
  if (!role && !acts && !scrolls) return w.content(el, tag, style, inner);
  if (role === 'row') return writeRow(w, el, style, inner, acts);
  if (CELL_ROLES.has(role) && flags & IN_ROW) return writeCell(w, el, tag, style, inner, role, acts);
  if (role === 'heading') return writeNamed(w, el, tag, style, inner, role, acts);
  if (role === 'image' || role === 'progressbar' || role === 'meter' || LEAF_TAGS.has(tag)) return writeLeaf(w, el, style, inner, role, acts);
  const name = GROUP_ROLES.has(role) ? w.namer.name(el, role) : '';
  if (GROUP_ROLES.has(role) && (name || !NAMED_ONLY_ROLES.has(role))) return writeGroup(w, el, tag, style, inner, role, name, scrolls || (acts && pointer), scrolls);
  if (scrolls) return writeGroup(w, el, tag, style, inner, 'generic', '', true, true);
  if (acts && (tag !== 'form' || pointer)) return writeClickable(w, el, tag, style, inner, 'clickable');
  if (role === 'listitem' && el.querySelector(ITEM_CONTROLS)) return writeGroup(w, el, tag, style, inner, role, '', false, false);
  w.content(el, tag, style, inner);
}

/** Elements whose children are not drawn. */
const LEAF_TAGS = words('canvas video audio progress meter input select textarea img');

/** Gives a line its ref and states. @param {Walker} w @param {Line} line @param {Element} el @param {boolean} acts */
function finish(w, line, el, acts) {
  const states = statesOf(el, line.head, line.name);
  line.acts = acts;
  if (!acts) {
    line.tail = states;
    return;
  }
  const entry = entryOf(el);
  const labelled = line.name !== '' && (line.head === 'clickable' || (CONTENT_NAMED_ROLES.has(line.head) && line.head !== 'treeitem'));
  const label = labelled ? labelOf(el) : null;
  if (w.unshown) w.unshown.set(entry, label);
  else entry.label = label;
  line.tail = ` ${refs.prefix}e${entry.number}${states}`;
  if (el.getAttribute('draggable') === 'true') line.tail += ' draggable';
  if (el === w.focused) line.tail += ' focused';
}

/** Text mode. @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} flags @param {string} role */
function writePlain(w, el, tag, style, flags, role) {
  if (!w.values && (FIELD_ROLES.has(role) || tag === 'select' || (el instanceof HTMLElement && el.isContentEditable))) return;
  if (LEAF_TAGS.has(tag)) {
    if (flags & UNSEEN || isSecret(el) || CHECK_ROLES.has(role)) return;
    if (role === 'button') w.text(w.namer.name(el, role), el, style);
    else if (FIELD_ROLES.has(role) || tag === 'select') w.out.write(valueOf(el), el, true);
  } else if (role === 'row') {
    w.out.flush();
    w.content(el, tag, style, flags | IN_ROW);
    w.out.flush();
  } else {
    w.content(el, tag, style, flags);
    if (CELL_ROLES.has(role) && flags & IN_ROW) w.out.endCell();
  }
}

/** @param {Walker} w @param {Element} el */
function writeFrame(w, el) {
  if (el.clientWidth < 2 || el.clientHeight < 2 || (w.view && w.isOutOfView(el, w.view))) return;
  const line = w.out.open('iframe', w.namer.name(el, ''), el);
  line.acts = true;
  w.out.close(line);
}

/** @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} flags @param {string} role */
function writeControl(w, el, tag, style, flags, role) {
  if (CONTENT_NAMED_ROLES.has(role) && !LEAF_TAGS.has(tag)) return writeNamed(w, el, tag, style, flags, role, true);
  const line = w.out.open(role, w.namer.name(el, role), el);
  finish(w, line, el, true);
  if (isLabelOperated(el)) w.done.add(el);
  if (el instanceof HTMLSelectElement) writeOptions(w, el, line);
  else if (!LEAF_TAGS.has(tag) && (!isEditor(el) || el.querySelector(`a[href],${ITEM_CONTROLS}`))) w.content(el, tag, style, flags | IN_CONTROL | (role === 'slider' ? 0 : QUIET));
  w.out.close(line);
  w.out.said = line.name;
}

/** @param {Walker} w @param {HTMLSelectElement} select @param {Line} line */
function writeOptions(w, select, line) {
  let listed = 0;
  for (const option of select.options) {
    if (w.out.full) return;
    if (option.hidden) continue;
    if (line.head === 'combobox' && !w.allOptions && listed++ === LISTED_OPTIONS) {
      line.tail += ` options=${select.length}`;
      return;
    }
    const item = w.out.open('option', squeeze(option.label), option);
    finish(w, item, option, false);
    const group = option.parentElement;
    if (group instanceof HTMLOptGroupElement && group.label) item.tail += ` group=${quote(squeeze(group.label))}`;
    w.out.close(item);
  }
}

/**
 * A node that is named by its content, such as a link. The content gets lines of its own only for
 * what the name leaves out.
 * @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style
 * @param {number} flags @param {string} role @param {boolean} acts
 */
function writeNamed(w, el, tag, style, flags, role, acts) {
  const { out, namer } = w;
  const name = namer.name(el, role);
  const { fromContent, partial, nested } = namer;
  const long = fromContent && name.length > LONG_NAME;
  const line = out.open(role, long ? clip(name, 60) : name, el);
  const index = out.lines.length - 1;
  finish(w, line, el, acts);
  const told = fromContent && !partial && !long;
  if (!told || nested || shadowOf(el)) w.content(el, tag, style, (flags & ~IN_ROW) | (acts ? IN_CONTROL : 0) | (told ? QUIET : 0));
  else if (HOST_TAGS.has(tag) || tag.includes('-')) w.hosts.push(el);
  out.flush();
  if (!long && out.lines.length > index + 1) {
    const said = name.toLowerCase();
    const rest = out.lines.slice(index + 1).filter((inner) => inner.acts || inner.depth > line.depth + 1 || !inner.name || !said.includes(inner.name.toLowerCase()));
    out.cut(index + 1);
    for (const inner of rest) out.lines.push(inner);
  }
  if (!acts && (!out.keepsText || !name) && out.lines.length === index + 1) out.lines.pop();
  out.close(out.lines[index] ?? null);
}

/** A label's text is its control's name. A control hidden behind its label is written here. @param {Walker} w @param {HTMLLabelElement} label @param {HTMLElement} control @param {CSSStyleDeclaration} style @param {number} flags */
function writeLabel(w, label, control, style, flags) {
  const stands = isLabelOperated(control) && !(w.view && w.isOutOfView(label, w.view));
  if (stands && !w.done.has(control)) writeControl(w, control, 'input', style, flags, roleOf(control, 'input'));
  const renamed = control.hasAttribute('aria-label') || control.hasAttribute('aria-labelledby');
  const shown = stands || (control.checkVisibility({ visibilityProperty: true }) && (w.start === document.documentElement || !!w.start?.contains(control)));
  const told = shown && (!renamed || w.namer.name(control, '').includes(squeeze(label.textContent ?? '')));
  w.content(label, 'label', style, flags | IN_CONTROL | (told ? QUIET : 0) | IN_LABEL);
}

/** @param {Walker} w @param {Element} el @param {CSSStyleDeclaration} style @param {number} flags @param {string} role @param {boolean} acts */
function writeLeaf(w, el, style, flags, role, acts) {
  const name = w.namer.name(el, role);
  acts ||= role === 'canvas' || role === 'video' || role === 'audio';
  const wanted = acts || (w.out.keepsText && !(flags & QUIET) && (name !== '' || role !== 'image'));
  if (wanted && !(w.view && w.isOutOfView(el, w.view))) {
    const line = w.out.open(role || 'clickable', name, el);
    finish(w, line, el, acts);
    w.out.close(line);
  }
  if (el instanceof HTMLImageElement && el.useMap) {
    for (const area of rootOf(el).querySelectorAll(`map[name="${CSS.escape(el.useMap.slice(1))}"] area[href]`)) {
      const line = w.out.open('link', w.namer.name(area, 'link'), area);
      finish(w, line, area, true);
      w.out.close(line);
    }
  }
  if (!LEAF_TAGS.has(el.localName)) {
    w.out.said = name;
    w.content(el, el.localName, style, flags);
  }
}

/**
 * A landmark, dialog, table or the like. It is left out when empty.
 * @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} flags
 * @param {string} role @param {string} name @param {boolean} acts @param {boolean} scrolls
 */
function writeGroup(w, el, tag, style, flags, role, name, acts, scrolls) {
  const { out, spans, column } = w;
  const line = out.open(role, name, el);
  const index = out.lines.length - 1;
  finish(w, line, el, acts);
  if (role === 'grid' || role === 'table' || role === 'treegrid') line.tail += rowStates(el);
  if (scrolls) line.tail += ' scrollable';
  if (tag === 'table') w.spans = [];
  out.said = name;
  w.content(el, tag, style, flags & ~IN_ROW);
  out.flush();
  Object.assign(w, { spans, column });
  const count = out.lines.length - index - 1;
  const needless = !acts && (role === 'listitem' ? count < 2 : count === 0 && !(name && out.keepsText && role !== 'group'));
  if (needless) unwrap(out, index);
  out.close(needless ? null : line);
}

/** Removes a line, and moves those under it up. @param {Outline} out @param {number} index */
function unwrap(out, index) {
  out.lines.splice(index, 1);
  for (let i = index; i < out.lines.length; i++) out.lines[i].depth--;
  out.size -= out.lines.length - index;
}

/** Plain cells name the row; from the first control on, they go under it. @param {Walker} w @param {Element} el @param {CSSStyleDeclaration} style @param {number} flags @param {boolean} acts */
function writeRow(w, el, style, flags, acts) {
  const out = w.out;
  const line = out.open('row', '', el);
  const index = out.lines.length - 1;
  if (acts || el.hasAttributes()) finish(w, line, el, acts);
  out.row = line;
  w.column = 0;
  w.content(el, el.localName, style, flags | IN_ROW);
  out.flush();
  for (let i = 0; i < w.spans.length; i++) w.spans[i]--;
  const empty = !acts && out.lines.length === index + 1 && !(line.name && out.keepsText);
  if (empty) out.lines.pop();
  out.close(empty ? null : line);
}

/** Spanned cells are left empty, so that columns keep their places. @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} flags @param {string} role @param {boolean} acts */
function writeCell(w, el, tag, style, flags, role, acts) {
  for (; w.spans[w.column] > 0; w.column++) w.out.endCell();
  const { colSpan = 1, rowSpan = 1 } = /** @type {HTMLTableCellElement} */ (el);
  if (acts || (role === 'gridcell' && el.hasAttribute('tabindex') && !el.firstElementChild)) writeClickable(w, el, tag, style, flags, role);
  else w.content(el, tag, style, flags);
  for (let i = 0; i < colSpan; i++, w.column++) {
    if (rowSpan > 1) w.spans[w.column] = rowSpan;
    if (i === 0 || el.nextElementSibling) w.out.endCell();
  }
}

/**
 * An element that only a listener or the cursor marks as a control. A little text becomes its name,
 * and one that merely wraps a control is left out.
 * @param {Walker} w @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {number} flags @param {string} role
 */
function writeClickable(w, el, tag, style, flags, role) {
  const out = w.out;
  const line = out.open(role, w.namer.name(el, ''), el);
  const index = out.lines.length - 1;
  entryOf(el); // numbers it before what it holds
  w.content(el, tag, style, flags & ~(IN_ROW | QUIET));
  out.flush();
  const count = out.lines.length - index - 1;
  const inner = count <= 3 && !out.full ? out.lines.slice(index + 1) : null;
  const label = inner?.every((under) => !under.acts && (under.head === '' || under.head === 'image'))
    ? squeeze(inner.map((under) => under.name).join(' ') || (out.keepsText ? '' : textOf(el, LONG_NAME))) : null;
  if (label !== null && label.length <= LONG_NAME && (!line.name || line.name.includes(label))) {
    out.cut(index + 1);
    line.name ||= label;
  } else if (!out.keepsText && !line.name) {
    line.name = clip(squeeze(textOf(el, 60)), 60);
  }
  const box = count === 0 && !line.name ? el.getBoundingClientRect() : null;
  // An app's root listens on behalf of everything in it.
  const delegates = count > 1 && el.parentNode === document.body && !(flags & POINTER) && out.lines.slice(index + 1).some((under) => under.acts);
  const needless = delegates || (count > 0 && inner?.every((under) => under.acts) && (!line.name || line.name === inner[0].name) &&
    (count === 1 || inner.some((under) => FIELD_ROLES.has(under.head)))) || (box && !(box.width && box.height));
  if (needless) unwrap(out, index);
  else finish(w, line, el, true);
  out.close(needless ? null : line);
}
