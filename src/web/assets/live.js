// Live updates. The server names a topic, and the page fetches itself and swaps the parts that carry
// that topic in `data-live`. The scripts are served as one.

/** The topic that stands for every part. */
const EVERYTHING = "contest";
const LEAST_PAUSE = 300;

/** @type {Set<string>} */
const staleTopics = new Set();
let refreshing = false;
/** Empty for a visitor who may see nothing. */
const contest = document.documentElement.dataset.contest;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {string} selector @param {ParentNode} root @returns {HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

/** @param {string[]} topics */
function partsAbout(topics) {
  const carries = (/** @type {HTMLElement} */ part) => topics.some((topic) => part.dataset.live?.includes(topic));
  return all("[data-live]").filter((part) => topics.includes(EVERYTHING) || carries(part));
}

/** A form's `once` changes with each action, which is no reason to replace the form. @param {HTMLElement} part */
const contentOf = (part) => part.innerHTML.replace(/name="once" value="[^"]*"/g, "");

/** Each part as the server last sent it, so that one that has not changed is left alone. */
const lastSent = new Map(partsAbout([EVERYTHING]).map((part) => [part.id, contentOf(part)]));

/** @param {Response} response */
const pageIn = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/** @param {Document} page @param {string[]} topics */
function swapIn(page, topics) {
  for (const part of partsAbout(topics)) {
    const fresh = page.getElementById(part.id);
    if (fresh && contentOf(fresh) !== lastSent.get(part.id)) {
      lastSent.set(part.id, contentOf(fresh));
      replaceContent(part, fresh);
    }
  }
  document.dispatchEvent(new Event("swapped"));
}

/** Keeps what the reader has typed, opened, scrolled and focused. @param {HTMLElement} part @param {HTMLElement} fresh */
function replaceContent(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const before = all("[id]", part).map((old) => ({ old, left: old.scrollLeft, top: old.offsetTop }));
  const chosen = part instanceof HTMLSelectElement ? part.value : "";
  part.replaceChildren(...fresh.childNodes);
  if (part instanceof HTMLSelectElement) part.value = chosen;
  for (const { old, left, top } of before) {
    const now = document.getElementById(old.id);
    if (!now) continue;
    if (old.matches("textarea, input")) now.replaceWith(old);
    if (old instanceof HTMLDetailsElement) now.toggleAttribute("open", old.open);
    if (left) now.scrollLeft = left;
    if (now instanceof HTMLTableRowElement) slide(now, top - now.offsetTop);
  }
  const href = focused?.getAttribute("href");
  const twin = focused?.id ? document.getElementById(focused.id) : all("a", part).find((link) => link.getAttribute("href") === href);
  twin?.focus({ preventScroll: true });
}

/** @param {HTMLElement} row @param {number} distance */
function slide(row, distance) {
  if (distance && !matchMedia("(prefers-reduced-motion)").matches) {
    row.animate({ transform: [`translateY(${distance}px)`, "none"] }, { duration: 700, easing: "ease-in-out" });
  }
}

/** Whether the page stands for whichever contest is the current one. */
const followsCurrent = () => ["/", "/contests", "/archive", "/progress", "/login", "/register"].includes(location.pathname);

/** Any other short address may have come to mean another contest, so this page's own is named. */
function ownAddress() {
  const address = new URL(location.href);
  if (!followsCurrent() && contest) address.searchParams.set("contest", contest);
  return address;
}

/** @param {Document} page @param {string[]} topics */
function takeIn(page, topics) {
  const hasMoved = location.pathname === "/" && page.documentElement.dataset.contest !== contest;
  if (hasMoved || document.getElementById("refused")) location.reload();
  else swapIn(page, topics);
}

/** A hidden tab waits until it is looked at. */
async function refresh() {
  if (refreshing) return;
  refreshing = true;
  while (staleTopics.size && !document.hidden) {
    const topics = [...staleTopics];
    staleTopics.clear();
    if (!partsAbout(topics).length) break;
    try {
      const response = await fetch(ownAddress());
      if (response.ok && !response.redirected) takeIn(await pageIn(response), topics);
      showOffline(response.status >= 500);
    } catch {
      showOffline(true);
    }
    await pause(LEAST_PAUSE);
  }
  refreshing = false;
}

/** @param {boolean} offline */
function showOffline(offline) {
  document.getElementById("offline")?.toggleAttribute("hidden", !offline);
}

/** @param {string} topic */
function markStale(topic) {
  staleTopics.add(topic);
  refresh();
}

/** Where a proxy lets no WebSocket through, the retries amount to polling. */
function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/contests/${contest}/live`);
  // Whatever happened before the socket opened was missed.
  socket.onopen = () => markStale(EVERYTHING);
  socket.onmessage = (message) => markStale(message.data);
  socket.onclose = async () => {
    await pause(2000 + Math.random() * 3000);
    markStale(EVERYTHING);
    connect();
  };
}

document.addEventListener("visibilitychange", refresh);
if (contest) connect();
