// The walk for a receipt, made as soon as the page is at rest. Go may have more to wait for, or have stopped
// waiting, so what the walk saw counts as read only once Go takes it.

const early = {
  /** Resolves, after the last settling, to whether that made a walk. */
  walked: Promise.resolve(false),
  /** @type {Labels} */
  labels: new Map(),
};

/** @param {{ms: number, frame: boolean, walk: WalkOptions | null}} options as for settle, and the walk */
function settleAndWalk(options) {
  const { batches } = watching;
  const result = settle(options).then((busy) => {
    const resting = !busy && !watching.leaving && document.readyState === 'complete' && batches === watching.batches;
    return { busy, walked: resting && options.walk ? walk(options.walk, (early.labels = new Map())) : undefined };
  });
  early.walked = result.then(({ walked }) => !!walked, () => false);
  return result;
}

async function earlySuspects() {
  return (await early.walked) ? unclearedSuspects(false, false) : [];
}

function keepEarly() {
  clearSuspects();
  for (const [entry, label] of early.labels) entry.label = label;
  early.labels.clear();
}
