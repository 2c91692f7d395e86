/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Record<string, string>} attributes a string is the class
 * @param {...Child} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Shows text that a page or a model wrote, with the characters that could hide or reorder it spelt out.
 * @param {string} [text]
 * @param {string} [className]
 */
export function foreign(text = "", className = "") {
  const shown = text.replace(/[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return h("bdi", className, shown);
}

/**
 * A button that ignores the second click of a pair and a held key, either of which could land on the next request.
 * @param {Record<string, string>} attributes data-key keeps the focus on it when its section is drawn again
 * @param {() => unknown} act
 * @param {...Child} children
 */
export function button(attributes, act, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  element.addEventListener("click", async (event) => {
    if (event.detail > 1 || element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await act();
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

/**
 * Draws a section of the page, unless it looks the same already. The focus and the scroll position stay.
 * @param {string} id
 * @param {Child[]} children
 */
export function section(id, children) {
  const old = document.getElementById(id) ?? byId("main").appendChild(h("section", { id, tabindex: "-1" }));
  const fresh = h("section", { id, tabindex: "-1" }, ...children);
  if (fresh.isEqualNode(old)) return;
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = old.querySelector(".log")?.scrollTop ?? 0;
  old.replaceChildren(...fresh.childNodes);
  old.querySelector(".log")?.scrollTo(0, scrolled);
  if (!focused) return;
  const again = old.querySelector(`[data-key="${CSS.escape(focused.getAttribute("data-key") ?? "")}"]`);
  (again instanceof HTMLElement ? again : old).focus({ preventScroll: true });
}

let noticeTimer = 0;

/** @param {string} text */
export function notify(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 5000);
}
