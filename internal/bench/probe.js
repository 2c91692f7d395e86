// What the benchmark asks of a page. The file is one expression: Go appends ".function(argument)".
({
  // Waits for the load event, then returns a time that differs for each document.
  async loadedAt() {
    if (document.readyState !== "complete") {
      await new Promise((done) => addEventListener("load", done));
    }
    return performance.timeOrigin;
  },

  async idle() {
    await new Promise((done) => requestAnimationFrame(done));
    await new Promise((done) => requestIdleCallback(done, { timeout: 200 }));
  },

  viewport() {
    return { width: innerWidth, height: innerHeight };
  },

  // Labels a button at the top of the page, so that a reply from a cache is told from a fresh one.
  stamp(label) {
    let button = document.getElementById("bench-stamp");
    if (!button) {
      button = document.createElement("button");
      button.id = "bench-stamp";
      button.style = "position: fixed; top: 0; right: 0; z-index: 9999";
      button.append("");
      document.body.prepend(button);
    }
    button.firstChild.data = label;
  },

  paint(colour) {
    document.documentElement.style.background = colour;
  },

  // Lists every visible text node, and the visible text of every visible control.
  inventory() {
    const controlSelector = "a[href], button, input, select, textarea, summary";
    const texts = [];
    const controls = [];
    const range = document.createRange();
    const hasArea = (shape) => [...shape.getClientRects()].some((box) => box.width > 1 && box.height > 1);
    const shows = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

    // box is the nearest ancestor that is laid out; a slot, for one, is not.
    const visit = (node, box) => {
      if (node.nodeType === Node.TEXT_NODE) {
        range.selectNodeContents(node);
        if (node.data.trim() && hasArea(range) && shows(box)) texts.push(node.data);
        return;
      }
      if (node.nodeType !== Node.ELEMENT_NODE) return;
      const first = texts.length;
      const assigned = node.assignedNodes?.() ?? [];
      const children = assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
      const inner = getComputedStyle(node).display === "contents" ? box : node;
      for (const child of children) visit(child, inner);
      if (node.matches(controlSelector) && !node.disabled && shows(node) && hasArea(node)) {
        controls.push(texts.slice(first).join(""));
      }
    };
    visit(document.body, document.body);
    return { texts, controls };
  },
})
