import { act, call } from "./api.js";
import { button, byId, foreign, h, notify } from "./dom.js";
import { say, sayWith } from "./words.js";

/** @import { Choice, Conversation } from "./api.js" */

/**
 * Lets the person give a conversation one of the tabs that are open now.
 * @param {Conversation} to
 */
export async function pickTab(to) {
  /** @type {Choice[]} */
  let tabs;
  try {
    tabs = (await call(to.instance, "choices", { session: to.id })) ?? [];
  } catch (error) {
    return notify(/** @type {Error} */ (error).message);
  }
  const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));
  const search = h("input", { type: "search", placeholder: say("search"), "aria-label": say("search") });
  const list = h("ul", "");
  /** @param {Choice} tab */
  const give = ({ id, url }) => {
    dialog.close();
    return act(to.instance, "give", { session: to.id, tab: { id, url } }, say("given"));
  };
  const filter = () => {
    const found = tabs.filter((tab) => `${tab.title} ${tab.url}`.toLowerCase().includes(search.value.toLowerCase()));
    list.replaceChildren(...found.map((tab) => h("li", "", option(tab, () => give(tab)))));
    if (!found.length) list.append(h("li", "padded soft", say(tabs.length ? "noMatch" : "noTabs")));
  };
  search.addEventListener("input", filter);
  filter();
  const title = h("h2", { id: "picker-title" }, ...sayWith("pickerTitle", { name: foreign(to.label) }));
  dialog.replaceChildren(
    h("div", "padded stack", title, h("p", "soft small", say("pickerLead")), search),
    list,
    h("div", "row end", button({}, () => dialog.close(), say("cancel"))),
  );
  dialog.showModal();
}

/**
 * An icon is shown only if it came as data: fetching one would tell its site that this page is open.
 * @param {Choice} tab
 * @param {() => unknown} choose
 */
function option(tab, choose) {
  const place = URL.parse(tab.url)?.host || tab.url;
  const icon = tab.icon?.startsWith("data:image/") ? h("img", { src: tab.icon, width: "16", height: "16" }) : ([...(tab.title || place)][0] ?? "").toUpperCase();
  return button(
    { class: "row", "data-key": `tab:${tab.id}` },
    choose,
    h("span", { class: "icon", "aria-hidden": "true" }, icon),
    h(
      "span",
      "grow",
      foreign(tab.title || place, "clip"),
      h("span", "small soft", foreign(place)),
      tab.holder && h("span", "clip small bad", ...sayWith("heldBy", { name: foreign(tab.holder) })),
    ),
  );
}
