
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
}
