// The service worker. Listeners are added at once, since that is what lets their events wake it.
import { Debuggers } from "./debuggers.js";
import { Downloads } from "./downloads.js";
import { Holdings } from "./holdings.js";
import { Network } from "./network.js";
import { Panel } from "./panel.js";
import { Popups } from "./popups.js";
import { Requests } from "./requests.js";

const holdings = new Holdings();
const downloads = new Downloads();
const debuggers = new Debuggers(holdings, downloads);
const popups = new Popups(holdings, debuggers, downloads);
const network = new Network(new Requests(holdings, debuggers));
const panel = new Panel(network, holdings);

holdings.onRelease = (holding) => debuggers.detach(holding);
holdings.onChange = network.onChange = () => panel.refresh();

chrome.debugger.onEvent.addListener((source, method, params) => debuggers.event(source, method, params));
chrome.debugger.onDetach.addListener((source, reason) => debuggers.lost(source, reason));
chrome.tabs.onUpdated.addListener((_id, _change, tab) => holdings.updated(tab));
chrome.tabs.onRemoved.addListener((id) => holdings.release(holdings.at(id), true));
chrome.tabs.onReplaced.addListener((_added, removed) => holdings.release(holdings.at(removed), true));
chrome.tabs.onActivated.addListener((active) => popups.activated(active));
chrome.webNavigation.onCreatedNavigationTarget.addListener((details) => popups.opened(details));
chrome.downloads.onCreated.addListener((item) => downloads.changed(item.id));
chrome.downloads.onChanged.addListener((delta) => downloads.changed(delta.id));
chrome.runtime.onConnect.addListener((port) => panel.connect(port));

// These start the worker again after the browser has stopped it.
chrome.runtime.onStartup.addListener(() => network.search());
chrome.alarms.onAlarm.addListener(() => network.search());
chrome.alarms.create("search", { periodInMinutes: 0.5 });

popups.start();
debuggers.start().then(() => network.start());
