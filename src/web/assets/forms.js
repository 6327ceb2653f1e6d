// Forms marked `data-send` are sent without leaving the page, so that a refusal costs nothing typed.

/** How long a second click is ignored while the next page loads. */
const NAVIGATION_TIME = 5000;
/** How soon after an action the same again is taken for a slip of the hand. */
const REPEAT_TIME = 800;

let lastAction = { name: "", time: 0 };

/** @param {HTMLFormElement} form @param {string} message @param {string} kind */
function remark(form, message, kind = "complaint") {
  const line = Object.assign(document.createElement("p"), { className: `remark ${kind}`, textContent: message, role: "alert" });
  form.after(line);
  line.scrollIntoView({ block: "nearest" });
  return line;
}

/** @param {HTMLFormElement} form @param {Response} response @param {Document} page */
function explainRefusal(form, response, page) {
  if (response.status === 401) {
    const line = remark(form, `Your session has ended. ${form.dataset.draft ? "Your code is kept. " : ""}`);
    return line.append(Object.assign(document.createElement("a"), { href: `/login?next=${location.pathname}`, textContent: "Sign in again" }));
  }
  const message = page.getElementById("complaint")?.textContent ?? `The server answered with error ${response.status}.`;
  if (message.includes("Entry point")) document.getElementById("entry")?.removeAttribute("hidden");
  remark(form, message);
}

/** Resolves to whether the action was done. @param {HTMLFormElement} form @param {HTMLElement | null} button @param {string} action */
async function send(form, button, action) {
  const body = new FormData(form, button);
  const size = [...body.values()].reduce((sum, value) => sum + new Blob([value]).size, 0);
  if (size > Number(form.dataset.limit)) return !remark(form, `That is over the limit of ${Number(form.dataset.limit) >> 20} MiB; send less.`);
  const response = await fetch(action, { method: "POST", body });
  const page = await pageIn(response);
  if (!response.ok) {
    explainRefusal(form, response, page);
    return false;
  }
  const withinContest = (/** @type {string} */ address) => new URL(address).pathname.replace(`/contests/${contest}`, "") || "/";
  if (form.dataset.send === "leave" || withinContest(response.url) !== withinContest(location.href)) {
    location.assign(response.url);
    await pause(NAVIGATION_TIME);
    return true;
  }
  // From now on the same form is a new action.
  const once = all("[name=once]", page)[0]?.getAttribute("value");
  if (once) all("[name=once]").forEach((field) => field.setAttribute("value", once));
  if (form.dataset.send !== "keep") form.reset();
  if (button?.dataset.done) remark(form, button.dataset.done, "notice calm");
  form.dispatchEvent(new Event("sent"));
  markStale(EVERYTHING);
  return true;
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post") return;
  const button = event.submitter;
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const name = `${action} ${button?.getAttribute("value")}`;
  const isRepeat = form.dataset.rapid === undefined && lastAction.name === name && Date.now() - lastAction.time < REPEAT_TIME;
  if (form.ariaBusy || isRepeat || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.dataset.send === undefined) return setTimeout(() => (form.ariaBusy = null), NAVIGATION_TIME);
  event.preventDefault();
  all(".remark").forEach((old) => old.remove());
  // A browser also refuses to send a file that was edited after it was chosen.
  const advice = form.querySelector("[type=file]") ? " If you have edited your file, choose it again." : "";
  if (await send(form, button, action).catch(() => !remark(form, `The server did not answer.${advice}`))) lastAction = { name, time: Date.now() };
  form.ariaBusy = null;
});

// The second click of a double click may land on a button that has just taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target instanceof HTMLButtonElement && event.target.form?.method === "post" && Date.now() - lastAction.time < REPEAT_TIME) event.preventDefault();
});

// A form stays busy while the next page loads, and so is still busy when the reader comes back.
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));
