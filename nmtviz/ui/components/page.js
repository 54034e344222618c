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

export default function ({ data, setTriggerValue }) {
  const last = window.nmtvizPage;
  window.nmtvizPage = data;
  // Each step is one press of the Back button. A run of keystrokes is one step.
  const write = last?.page === data.page && data.steps > last.steps ? "pushState" : "replaceState";
  history[write](history.state, "", location.pathname + (data.address && `?${data.address}`));
  // A server that has restarted may know only the address that this page first opened at.
  if (last && last.session !== data.session) setTriggerValue("moved", { reconnected: last.address });
  window.onpopstate = () => setTriggerValue("moved", { arrived: location.search.slice(1) });
  document.documentElement.classList.toggle("presenter", data.presenter);
  document.onkeydown = turnPage;
}
