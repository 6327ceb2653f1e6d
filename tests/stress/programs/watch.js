// Stops the page's animation at a few moments, and notes how much of the search and the route shows.
function watch() {
  const svg = document.querySelector("svg");
  const waves = [...svg.querySelectorAll("animate[attributeName=stroke]")].map((it) => it.parentNode);
  const trace = svg.querySelector("animate[attributeName=stroke-dasharray]");
  svg.pauseAnimations();
  const moments = [0.01, 0.3, 0.99].map((share) => {
    svg.setCurrentTime(share * parseFloat(trace.getAttribute("dur")));
    return {
      waves: waves.filter((wave) => getComputedStyle(wave).stroke !== "rgb(255, 255, 255)").length,
      moves: parseFloat(getComputedStyle(trace.parentNode).strokeDasharray),
    };
  });
  document.body.textContent = JSON.stringify(moments);
}

// Animations begin just after the page has loaded.
addEventListener("load", () => setTimeout(watch));
