// Forms marked `data-send` are sent without leaving the page, so that a refusal costs nothing typed.

/** How long a second click is ignored while the next page loads. */
const NAVIGATION_TIME = 5000;

/** @param {HTMLFormElement} form @param {string} message @param {string} kind */
function remark(form, message, kind = "complaint") {
  const line = Object.assign(document.createElement("p"), { className: `remark ${kind}`, textContent: message, role: "alert" });
  form.after(line);
  line.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function send(form, button) {
  const body = new FormData(form, button);
  const size = [...body.values()].reduce((sum, value) => sum + new Blob([value]).size, 0);
  if (size > Number(form.dataset.limit)) return remark(form, "That is too large; send only your program.");
  const response = await fetch(button?.getAttribute("formaction") ?? form.action, { method: "POST", body });
  if (!response.ok) {
    const complaint = (await pageIn(response)).getElementById("complaint");
    return remark(form, complaint?.textContent ?? `The server answered with error ${response.status}.`);
  }
  if (new URL(response.url).pathname !== location.pathname) {
    location.assign(response.url);
    return pause(NAVIGATION_TIME);
  }
  if (form.dataset.send !== "keep") form.reset();
  if (button?.dataset.done) remark(form, button.dataset.done, "notice calm");
  markStale(EVERYTHING);
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (form.dataset.send === undefined) return;
  event.preventDefault();
  all(".remark").forEach((old) => old.remove());
  form.ariaBusy = "true";
  // A browser also refuses to send a file that was edited after it was chosen.
  const advice = form.querySelector("[type=file]") ? " If you have edited your file, choose it again." : "";
  await send(form, event.submitter).catch(() => remark(form, `The server did not answer.${advice}`));
  form.ariaBusy = null;
});

// A file tells its own language, and pasted code is most likely in the one used last.
document.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  const named = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (field.form?.elements.namedItem(name));
  const language = named("language");
  if (field.name === "language") language.dataset.chosen = "yes";
  if (field.name === "files" && !language.dataset.chosen) language.value = "";
  if (field.name === "code" && field.value) {
    named("files").value = "";
    language.value ||= language.dataset.usual ?? "";
  }
});

// A form stays busy while the next page loads, and so is still busy when the reader comes back.
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));
