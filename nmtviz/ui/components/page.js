const MOVES = { PageDown: "next", PageUp: "back", ArrowRight: "next", ArrowLeft: "back", ArrowDown: "next", ArrowUp: "back" };

// In the tour, a clicker's keys press the buttons. The arrows still work inside a text box or slider.
function turnPage(event) {
  const editing = event.target.matches?.("textarea, input[type=range]") && event.key.startsWith("Arrow");
  const name = event.key === "Escape" ? "leave" : MOVES[event.key];
  const button = document.querySelector(`.st-key-tour_${name} button`);
  if (!button || editing || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  button.click();
}

export default function ({ data }) {
  // Replacing the entry keeps one keystroke from becoming one press of the Back button.
  history.replaceState(history.state, "", location.pathname + (data.query && `?${data.query}`));
  document.documentElement.classList.toggle("presenter", data.presenter);
  document.onkeydown = turnPage;
}
