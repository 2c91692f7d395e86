// A draft outlasts its isolated world, whose listeners live on after the tab is let go. The next world
// asks for it under an event name that the page cannot guess, so it is never in the DOM or in storage.

/** Takes over from an earlier overlay of this conversation, and returns its draft. */
function inheritDraft() {
  let draft = '';
  const take = (/** @type {Event} */ event) => { draft = String(/** @type {CustomEvent} */ (event).detail); };
  addEventListener(`${settings.channel}!`, take);
  dispatchEvent(new Event(`${settings.channel}?`));
  removeEventListener(`${settings.channel}!`, take);
  return draft;
}

/** @param {() => string} retire removes the overlay, and returns its draft */
function bequeathDraft(retire) {
  addEventListener(`${settings.channel}?`, () => dispatchEvent(new CustomEvent(`${settings.channel}!`, { detail: retire() })), { once: true });
}
