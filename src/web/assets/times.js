// The clock, and times in the reader's zone.

const LOCAL_TIME = new Intl.DateTimeFormat(undefined, {
  day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

/** The server's time less this machine's, which may be wrong. */
let skew = 0;

function setClock() {
  const clock = all("[data-moment]")[0];
  if (!clock) return;
  if (clock.dataset.now) skew = Number(clock.dataset.now) - Date.now();
  delete clock.dataset.now;
  if (Date.now() + skew >= Number(clock.dataset.wake)) {
    delete clock.dataset.wake;
    markStale(EVERYTHING);
  }
  const seconds = Math.floor(Math.abs(Number(clock.dataset.moment) - Date.now() - skew) / 1000);
  const days = Math.floor(seconds / 86400);
  const time = new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0/, "");
  clock.textContent = days ? `${days}d ${time}` : time;
}

function showLocalTimes() {
  for (const time of all("time[datetime]")) time.textContent = LOCAL_TIME.format(new Date(time.getAttribute("datetime") ?? ""));
}

/** @param {ParentNode} root */
const timeFields = (root) => /** @type {HTMLInputElement[]} */ (all("[type=datetime-local]", root));

for (const field of timeFields(document).filter((it) => it.dataset.exact)) {
  const time = new Date(field.dataset.exact ?? "");
  field.defaultValue = new Date(time.getTime() - time.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
}
all("[data-zone]").forEach((note) => (note.textContent = LOCAL_TIME.resolvedOptions().timeZone));

// An untouched field keeps its exact time, which matters in the hour that comes twice in autumn.
document.addEventListener("formdata", (event) => {
  for (const field of timeFields(/** @type {HTMLFormElement} */ (event.target)).filter((it) => it.value)) {
    const kept = field.value === field.defaultValue && field.dataset.exact;
    /** @type {FormDataEvent} */ (event).formData.set(field.name, kept || new Date(field.value).toISOString());
  }
});
