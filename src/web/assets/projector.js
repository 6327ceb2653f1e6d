// The projector's view: it fits the screen, turns its pages and takes the space bar.

const PROJECTOR_PAUSE = 10000;
const isProjector = document.body.matches(".projector");

/** Makes the type small enough for every problem to show, and keeps the column heads below the title. */
function fitBoard() {
  const [board, header] = [all(".board")[0], all("header")[0]];
  if (!isProjector || !board?.parentElement) return;
  board.style.fontSize = "";
  for (let size = 100; size > 20 && board.offsetWidth > board.parentElement.clientWidth; size -= 4) board.style.fontSize = `${size}%`;
  board.style.setProperty("--top", `${header.offsetHeight}px`);
}

/** In a reveal the projector follows the team that was opened last, and begins with the lowest. */
function followReveal() {
  if (!document.getElementById("revealing")) return;
  const row = all("tr.marked")[0] ?? all(".board .waits").at(-1);
  row?.scrollIntoView({ block: "center", behavior: "smooth" });
}

/** Otherwise it turns through a board that is taller than the screen. */
function turnPage() {
  if (document.getElementById("revealing")) return;
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.6, behavior: "smooth" });
}

if (isProjector) {
  setInterval(turnPage, PROJECTOR_PAUSE);
  addEventListener("resize", fitBoard);
  // Wherever the focus is, so that it works after a click on the board too.
  for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
    document.addEventListener(kind, (event) => {
      const reveal = document.getElementById("reveal");
      if (event.key !== " " || !reveal) return;
      event.preventDefault();
      if (kind === "keydown" && !event.repeat) reveal.click();
    });
  }
}
