// Closed shadow roots. No script can see one, so a walk lists the elements that could hold one, and Go
// asks the browser about them. The answers hold until the number of DOM nodes changes.

const HOST_TAGS = words('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');

// Asking about one element costs about as much as serialising this many.
const ASK_COST = 15;
const FEW_HOSTS = 100;

const hosts = {
  /** Those that the last walk met. @type {Element[]} */
  met: [],
  /** @type {WeakSet<Element>} */
  cleared: new WeakSet(),
};

function unclearedHosts() {
  return hosts.met.filter((el) => !hosts.cleared.has(el));
}

/**
 * Returns the elements to ask about or, where that is cheaper, the root element, whose markup shows
 * whether there is any closed root.
 * @param {[boolean, boolean]} args whether earlier answers are void; whether the markup showed a closed root
 */
function suspects([expired, some]) {
  const small = hosts.met.length <= FEW_HOSTS || !exceeds(document.documentElement, FEW_HOSTS * ASK_COST);
  const asked = hosts.met.filter((el) => some || !hosts.cleared.has(el) || (expired && (small || !isSettledText(el))));
  for (const el of asked) hosts.cleared.add(el);
  const byMarkup = !some && !hasClosedRoots && asked.length > 10 && !exceeds(document.documentElement, asked.length * ASK_COST);
  return byMarkup ? document.documentElement : asked;
}

/** Most elements of a large page are text, which is not given a shadow root once it is there. @param {Element} el */
function isSettledText(el) {
  return /^(span|p|h\d)$/.test(el.localName) && el.firstChild !== null;
}

/** @param {[ShadowRoot, string]} args a closed root, and the probe's event name within it */
function adopt([root, channel]) {
  closedRoots.set(root.host, root);
  closedChannels.set(root, channel);
  hasClosedRoots = true;
}
