// The clock, the buttons that copy and print, and the projector's scrolling.

const PROJECTOR_PAUSE = 10000;

/** The server's time less this machine's, which may be wrong. */
let skew = 0;

function setClock() {
  const clock = all("[data-moment]")[0];
  if (!clock) return;
  if (clock.dataset.now) skew = Number(clock.dataset.now) - Date.now();
  delete clock.dataset.now;
  const seconds = Math.floor(Math.abs(Number(clock.dataset.moment) - Date.now() - skew) / 1000);
  const days = Math.floor(seconds / 86400);
  const time = new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0/, "");
  clock.textContent = days ? `${days}d ${time}` : time;
}

/** `navigator.clipboard` does not exist over plain HTTP. @param {HTMLElement} block @param {string} text @param {HTMLElement} button */
function copy(block, text, button) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  getSelection()?.selectAllChildren(block);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (copied) getSelection()?.removeAllRanges();
  button.textContent = copied ? "Copied" : "Press Ctrl-C";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function addCopyButtons() {
  for (const block of all(":is(.copyable, .sample-input, .sample-output, .sample-test pre):not(:has(.copy))")) {
    const text = block.innerText.trimEnd() + "\n";
    const button = Object.assign(document.createElement("button"), { className: "copy", type: "button", textContent: "Copy" });
    button.onclick = () => copy(block, text, button);
    block.append(button);
  }
}

/** Turns each translation's tag into that language's own name for itself. */
function nameTranslations() {
  for (const link of all("a[hreflang]")) {
    const tag = link.getAttribute("hreflang") ?? "";
    if (/^[a-z]{2,3}(-[A-Z]{2})?$/.test(tag)) link.textContent = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  }
}

/** In a reveal the projector follows the team that was opened last, and begins with the lowest. */
function followReveal() {
  if (!document.getElementById("revealing")) return;
  const row = all("tr.marked")[0] ?? all(".board .waits").at(-1);
  row?.scrollIntoView({ block: "center", behavior: "smooth" });
}

/** Otherwise it turns through a board that is taller than the screen. */
function turnPage() {
  if (!document.body.matches(".projector") || document.getElementById("revealing")) return;
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.7, behavior: "smooth" });
}

for (const step of [setClock, addCopyButtons, nameTranslations, followReveal]) {
  step();
  document.addEventListener("swapped", step);
}
setInterval(setClock, 250);
setInterval(turnPage, PROJECTOR_PAUSE);
all("[data-print]").forEach((button) => (button.onclick = () => print()));
