// Closed shadow roots. No script can see one, so a walk lists the elements that could hold one, and Go
// asks the browser about them. The answers hold until the number of DOM nodes changes.

const HOST_TAGS = words('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');

// Asking about one element costs about as much as serialising this many.
const ASK_COST = 15;
// This many are asked about every time, which is quicker than finding out whether that is needed.
const FEW_HOSTS = 20;
const SMALL_DOCUMENT = 1500;

const hosts = {
  /** Those that the last walk met. @type {Element[]} */
  met: [],
  /** Those that Go was last given. @type {Element[]} */
  asked: [],
  /** @type {WeakSet<Element>} */
  cleared: new WeakSet(),
};

/** Whether the last walk met too few hosts to rely on earlier answers, and whether it did rely on some. */
function hostCount() {
  const few = hosts.met.length <= FEW_HOSTS;
  return { few, remembered: !few && hosts.met.some((el) => hosts.cleared.has(el)) };
}

/**
 * Returns the elements to ask about or, where that is cheaper, the root element, whose markup shows
 * whether there is any closed root.
 * @param {[boolean, boolean]} args whether earlier answers are void; whether the markup showed a closed root
 */
function suspects([expired, some]) {
  const found = unclearedSuspects(expired, some);
  clearSuspects();
  return found;
}

function clearSuspects() {
  for (const el of hosts.asked.splice(0)) hosts.cleared.add(el);
}

/** @param {boolean} expired @param {boolean} some */
function unclearedSuspects(expired, some) {
  const all = some || hosts.met.length <= FEW_HOSTS;
  const small = expired && !exceeds(document.documentElement, SMALL_DOCUMENT);
  const asked = hosts.met.filter((el) => all || !hosts.cleared.has(el) || (expired && (small || !isSettledText(el))));
  hosts.asked = [...asked];
  const byMarkup = !some && !hasClosedRoots && asked.length > FEW_HOSTS && !exceeds(document.documentElement, asked.length * ASK_COST);
  return byMarkup ? document.documentElement : asked;
}

/** Most elements of a large page are text, which is not given a shadow root once it is there. @param {Element} el */
function isSettledText(el) {
  return /^(span|p|h\d)$/.test(el.localName) && el.hasChildNodes();
}

/** @param {[ShadowRoot, string]} args a closed root, and the probe's event name within it */
function adopt([root, channel]) {
  closedRoots.set(root.host, root);
  closedChannels.set(root, channel);
  hasClosedRoots = true;
}
