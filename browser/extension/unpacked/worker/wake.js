const LOAD_MS = 10_000;

/**
 * Loads a tab that the browser has unloaded to save memory. Reloading would not do: such a tab has no
 * size, and draws nothing, until it has been shown. So it is shown for an instant.
 * @param {chrome.tabs.Tab} tab
 */
export async function wake({ id = 0, windowId, discarded, status, active }) {
  if (!discarded && status !== "unloaded") return;
  const loaded = nextLoad(id);
  const [theirs] = await chrome.tabs.query({ active: true, windowId });
  await (active ? chrome.tabs.reload(id) : Promise.all([id, theirs.id ?? 0].map((tabId) => chrome.tabs.update(tabId, { active: true }))));
  await loaded;
}

/** @param {number} tabId @returns {Promise<void>} */
function nextLoad(tabId) {
  return new Promise((resolve) => {
    const timer = setTimeout(done, LOAD_MS);
    /** @param {{tabId: number, frameId: number}} frame */
    const loaded = (frame) => frame.tabId === tabId && frame.frameId === 0 && done();
    function done() {
      clearTimeout(timer);
      chrome.webNavigation.onDOMContentLoaded.removeListener(loaded);
      resolve();
    }
    chrome.webNavigation.onDOMContentLoaded.addListener(loaded);
  });
}
