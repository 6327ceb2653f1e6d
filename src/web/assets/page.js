// The buttons that copy and print, and what is done to each part that arrives.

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

for (const step of [setClock, showLocalTimes, addCopyButtons, nameTranslations, fitBoard, followReveal]) {
  step();
  document.addEventListener("swapped", step);
}
setInterval(setClock, 250);

all("[data-print]").forEach((button) => (button.onclick = () => print()));
