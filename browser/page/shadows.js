// Closed shadow roots. No script can see one, so a walk lists the elements that could hold one, and Go
// asks the browser about them. The answers hold until the number of DOM nodes changes.

const HOST_TAGS = words('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');

// Asking about one element costs about as much as serialising this many.
const ASK_COST = 15;

const hosts = {
  /** Those that the last walk met. @type {Element[]} */
  met: [],
  /** Those that Go is being asked about. @type {Element[]} */
  asked: [],
  /** @type {WeakSet<Element>} */
  cleared: new WeakSet(),
  /** Whether the whole document was searched. */
  allCleared: false,
};

function unclearedHosts() {
  return hosts.allCleared ? [] : hosts.met.filter((el) => !hosts.cleared.has(el));
}

/**
 * Returns the elements to ask about or, where that is cheaper, the root element, whose markup shows
 * whether there is any closed root.
 * @param {[boolean, boolean]} args whether earlier answers are void; whether the markup showed a closed root
 */
function suspects([expired, some]) {
  if (expired || some) {
    hosts.cleared = new WeakSet();
    hosts.allCleared = false;
  }
  hosts.asked = unclearedHosts();
  if (!some && !hasClosedRoots && hosts.asked.length > 20 && document.getElementsByTagName('*').length < hosts.asked.length * ASK_COST) {
    hosts.allCleared = true;
    return document.documentElement;
  }
  for (const el of hosts.asked) hosts.cleared.add(el);
  return hosts.asked;
}

/** @param {[ShadowRoot, string]} args a closed root, and the probe's event name within it */
function adopt([root, channel]) {
  closedRoots.set(root.host, root);
  closedChannels.set(root, channel);
  hasClosedRoots = true;
}
