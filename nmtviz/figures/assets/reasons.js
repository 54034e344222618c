
// Shows the reason of a marked word, or of anything else with `data-why`, on hover, tap or focus.

function giveReasons(root) {
  explain(null);
  const explainTarget = ({ target }) => explain(target.closest("[data-why]"));
  if (!root.givesReasons) root.addEventListener("focusin", explainTarget);
  root.givesReasons = true;
  root.onpointerover = explainTarget;
  root.onpointerleave = (event) => event.pointerType === "mouse" && explain(null);
}

function explain(marked) {
  document.querySelector(".nv-reason")?.remove();
  if (!marked) return;
  const reason = Object.assign(document.createElement("div"), { className: "nv-reason", role: "tooltip" });
  reason.textContent = marked.dataset.why;
  document.body.append(reason);
  placeBeside(reason, marked);
  window.addEventListener("scroll", () => reason.remove(), { capture: true, once: true });
  window.addEventListener("pointerdown", (e) => marked.contains(e.target) || reason.remove(), { once: true });
}

// Under `anchor` if there is room in the window, else over it.
function placeBeside(floating, anchor) {
  const margin = 8;
  Object.assign(floating.style, { left: 0, top: 0 });
  const [own, at] = [floating.getBoundingClientRect(), anchor.getBoundingClientRect()];
  const left = Math.min(at.left + (at.width - own.width) / 2, innerWidth - own.width - margin);
  const fits = at.bottom + own.height + 2 * margin < innerHeight;
  const top = fits ? at.bottom + margin : at.top - own.height - margin;
  floating.style.left = `${Math.max(margin, left) - own.left}px`;
  floating.style.top = `${top - own.top}px`;
}
