
function loadPlotly() {
  const script = Object.assign(document.createElement("script"), { src: "nmtviz-plotly.js" });
  document.head.append(script);
  return new Promise((loaded) => (script.onload = loaded));
}

export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".nv");
  root ??= parentElement.appendChild(Object.assign(document.createElement("div"), { className: "nv" }));
  window.plotlyLoaded ??= loadPlotly();
  mount(root, data.html, (action) => setTriggerValue("action", action), window.plotlyLoaded);
  markTyped();
  window.nmtvizMarkTyped = markTyped; // for the box to call, if its text comes after the answer
}

// A text area cannot hold marks, so they are drawn on a see-through copy of its text that lies over it.
function markTyped() {
  const typed = document.querySelector("template.typed");
  const box = typed && document.querySelector(".st-key-sentence textarea");
  if (!box) return;
  box.parentElement.querySelector(".mirror")?.remove();
  if (typed.content.textContent !== box.value || !typed.content.children.length) return;
  const mirror = Object.assign(document.createElement("div"), { className: `${box.className} mirror`, ariaHidden: "true" });
  mirror.append(typed.content.cloneNode(true));
  all(mirror, ".doubt").forEach((mark) => mark.removeAttribute("tabindex"));
  box.after(mirror);
  box.addEventListener("input", () => mirror.remove(), { once: true });
  box.onpointermove = box.onpointerup = ({ clientX: x, clientY: y }) => {
    const holds = (r) => r.left <= x && x <= r.right && r.top <= y && y <= r.bottom;
    explain(all(mirror, ".doubt").find((mark) => holds(mark.getBoundingClientRect())));
  };
  box.onpointerleave = (event) => event.pointerType === "mouse" && explain(null);
}
