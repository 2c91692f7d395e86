// Layers for the person, above the page. The page's scripts can find a layer's host, but not look inside.

/** @type {Map<string, Record<string, (argument: unknown) => unknown>>} */
const overlays = new Map();
/** The overlays' layers. @type {Set<ShadowRoot>} */
const layers = new Set();
let veiled = false;

const LAYER_STYLE = ['all:initial', 'position:fixed', 'left:0', 'top:0', 'width:0', 'height:0', 'overflow:visible', 'pointer-events:none', 'display:block']
  .map((rule) => `${rule}!important`).join(';');

/** Whether a node is a layer, or an event is aimed at one. @param {unknown} what */
function isOurs(what) {
  const node = what instanceof Event ? what.composedPath()[0] : what;
  if (!(node instanceof Node)) return false;
  const root = node.getRootNode?.();
  return [node, root instanceof ShadowRoot ? root.host : null].some((el) => el instanceof HTMLElement && el.localName === 'reins-layer');
}

function newLayer() {
  const host = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'reins-layer'));
  host.popover = 'manual';
  host.style.cssText = LAYER_STYLE;
  const root = host.attachShadow({ mode: 'closed' });
  raise(root);
  lease.timer ||= setInterval(checkLease, LEASE_MS);
  addEventListener('beforeunload', extendLease);
  return root;
}

// When the debugger is taken away, nothing tells the page. While a layer shows, Go must answer.
const LEASE_MS = 600;
const lease = { timer: 0, unanswered: 0 };

function checkLease() {
  if (lease.unanswered >= 3) eachOverlay(['detach']);
  if (lease.unanswered < 3 && (layers.size || hud)) {
    lease.unanswered++;
    send('', 'ping');
  } else {
    clearInterval(lease.timer);
    removeEventListener('beforeunload', extendLease);
    Object.assign(lease, { timer: 0, unanswered: 0 });
  }
}

/** Go cannot answer while the next document is being fetched. */
function extendLease() {
  lease.unanswered = -50;
}

function pong() {
  lease.unanswered = 0;
}

/** A modal dialog makes all outside it inert, so a layer goes inside. @param {ShadowRoot} root @param {Element} [within] a focus trap to go inside */
function raise(root, within) {
  const host = /** @type {HTMLElement} */ (root.host);
  const modal = climb(focusedElement(), (el) => el.matches('dialog:modal')) ??
    [...document.getElementsByTagName('dialog')].findLast((dialog) => dialog.matches(':modal'));
  const parent = within ?? modal ?? document.documentElement;
  if (host.parentNode !== parent) parent.append(host);
  else if (host.matches(':popover-open')) host.hidePopover();
  host.showPopover();
}

/** @param {ShadowRoot} root @param {boolean} shown */
function display(root, shown) {
  /** @type {HTMLElement} */ (root.host).style.setProperty('display', shown ? 'block' : 'none', 'important');
}

/** @param {string} name @param {unknown} data */
function send(name, data) {
  // The browser defines this function in our world alone.
  Reflect.get(globalThis, 'reinsSend')?.(JSON.stringify({ name, frame: refs.prefix, data }));
}

/** What an overlay is built with. @param {string} name */
function kitFor(name) {
  return {
    /** A closed shadow root in the top layer. Its host has no size and ignores the pointer. */
    layer() {
      const root = newLayer();
      layers.add(root);
      display(root, !veiled);
      return root;
    },
    raise,
    remove(/** @type {ShadowRoot} */ root) {
      layers.delete(root);
      root.host.remove();
    },
    isOurs,
    /** Whether input now comes from the agent. */
    acting: () => veiled,
    send: (/** @type {unknown} */ data) => send(name, data),
    ref: (/** @type {Element} */ el) => `${refs.prefix}e${entryOf(el).number}`,
    /** Visible text, without the values of fields. */
    textOf: (/** @type {Element} */ el, most = 1000) => textOf(el, most, false).slice(0, most).toWellFormed(),
    elementAt, parentOf, shadowOf,
  };
}

/** @param {{name: string, method: string, argument: unknown}} call */
function overlay({ name, method, argument }) {
  const built = overlays.get(name);
  if (!built) throw new Refusal('unavailable', `the overlay ${name} did not start in this page`);
  return method === 'attach' ? built.attach?.(argument) : built[method](argument);
}

/** @param {[string]} args a method that overlays may have */
function eachOverlay([method]) {
  removeBar();
  veiled = false;
  for (const built of overlays.values()) built[method]?.(null);
}

/** @param {[boolean]} args */
function veil([on]) {
  veiled = on;
  for (const root of layers) display(root, !on);
  if (on) removeBar();
}
