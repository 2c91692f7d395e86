// The bar that says who is acting, its Stop button, and the ring on the target.

// The bar stays a moment after a batch, so that it can be seen and does not flicker between two.
const LINGER_MS = 900;
const RING_MS = 450;

const BAR_STYLE = `
  .bar { position: fixed; top: 12px; left: 50vw; translate: -50%; display: flex; gap: 12px; align-items: center; max-width: 90vw;
    padding: 6px 6px 6px 14px; border-radius: 20px; background: #1b1f2a; color: #fff; outline: 1px solid #ffffff40;
    font: 13px/20px system-ui, sans-serif; white-space: nowrap; }
  .bar.low { top: calc(100vh - 56px); }
  span { overflow: hidden; text-overflow: ellipsis; }
  .stop { flex: none; padding: 3px 14px; border-radius: 14px; background: #d92d20; font-weight: 600; cursor: pointer; pointer-events: auto; user-select: none; }
  .done .stop { background: #475467; pointer-events: none; }
  .ring { position: fixed; width: 28px; height: 28px; margin: -17px; border: 3px solid #2e90fa; border-radius: 50%; }`;

/** @type {{root: ShadowRoot, bar: HTMLElement, stop: HTMLElement, ring: HTMLElement, timer: number} | null} */
let hud = null;

/** @param {string} agent */
function showBar(agent) {
  removeBar();
  const root = newLayer();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(BAR_STYLE);
  root.adoptedStyleSheets = [sheet];
  /** @param {Node} parent @param {string} tag @param {string} className @param {string} [text] */
  const add = (parent, tag, className, text = '') => parent.appendChild(Object.assign(
    /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', tag)), { className, textContent: text }));
  const chinese = navigator.language.startsWith('zh');
  const who = agent || (chinese ? '智能体' : 'An agent');
  const bar = Object.assign(add(root, 'div', 'bar'), { role: 'status' });
  add(bar, 'span', '', chinese ? `${who} 正在操作此页面` : `${who} is operating this page`);
  // It takes no focus: the agent's keys go where the focus is.
  const stop = Object.assign(add(bar, 'div', 'stop', chinese ? '停止' : 'Stop'), { role: 'button' });
  hud = { root, bar, stop, ring: Object.assign(add(root, 'div', 'ring'), { hidden: true }), timer: 0 };
  for (const type of POINTER_EVENTS) addEventListener(type, onBarPointer, true);
}

/** On the window, so that neither the page's handlers nor a guard can take the press first. @param {Event} event */
function onBarPointer(event) {
  if (!hud || !event.isTrusted || !(event instanceof MouseEvent) || !isOurs(event) || !isOverStop(event, 0)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type === 'pointerdown') send('', 'stop');
}

/** @param {Point} point @param {number} margin */
function isOverStop({ x, y }, margin) {
  const box = hud?.stop.getBoundingClientRect();
  return !!box && x > box.left - margin && x < box.right + margin && y > box.top - margin && y < box.bottom + margin;
}

/** The agent's pointer cannot be told from the person's, so the button moves out of its way. @param {Point} point @param {boolean} [ringed] */
function dodge(point, ringed = true) {
  if (hud && isOverStop(point, 16)) hud.bar.classList.toggle('low');
  if (ringed) ring(point);
}

/** @param {Point} point */
function ring({ x, y }) {
  if (!hud) return;
  const circle = hud.ring;
  // A step may have opened a modal over the bar.
  if (document.getElementsByTagName('dialog').length) raise(hud.root);
  Object.assign(circle.style, { left: `${x}px`, top: `${y}px` });
  circle.hidden = false;
  clearTimeout(hud.timer);
  hud.timer = setTimeout(() => (circle.hidden = true), RING_MS);
}

function hideBar() {
  if (!hud) return;
  hud.bar.classList.add('done');
  clearTimeout(hud.timer);
  hud.timer = setTimeout(removeBar, LINGER_MS);
}

function removeBar() {
  if (!hud) return;
  clearTimeout(hud.timer);
  hud.root.host.remove();
  hud = null;
  for (const type of POINTER_EVENTS) removeEventListener(type, onBarPointer, true);
}
