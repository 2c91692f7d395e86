// The walk for a receipt, made as soon as the page is at rest. Go may find that it has more to wait for,
// so the elements that it is asked about count as cleared only once it takes the walk.

/** Resolves, after the last settling, to whether that made a walk. */
let walkedEarly = Promise.resolve(false);

/** @param {{ms: number, frame: boolean, walk: WalkOptions | null}} options as for settle, and the walk */
function settleAndWalk(options) {
  const result = settle(options).then((busy) => {
    const resting = !busy && !watching.leaving && document.readyState === 'complete';
    return { busy, walked: resting && options.walk ? walk(options.walk) : undefined };
  });
  walkedEarly = result.then(({ walked }) => !!walked, () => false);
  return result;
}

async function earlySuspects() {
  return (await walkedEarly) ? unclearedSuspects(false, false) : [];
}
