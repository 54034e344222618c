
// What if: a line is moved by dragging it to a source word, or by pressing its dot and then that word.

const LEAST_DRAG = 6; // pixels; less is a click

function touchWords(group, send) {
  const sourceAt = (element) => element?.closest("[data-s][data-send]");
  const menu = group.querySelector(".menu");
  let armed = null; // the grip that waits for a source word
  let dragged = false;

  function arm(grip) {
    armed?.classList.remove("held");
    armed = grip;
    grip?.classList.add("held");
    group.classList.toggle("waiting", Boolean(grip));
  }

  function drop(source) {
    if (source) send({ row: Number(armed.dataset.grip), look: Number(source.dataset.s) });
    arm(null);
  }

  function drag(grip, down) {
    const [svg, dot] = [grip.ownerSVGElement, grip.querySelector(".dot")];
    const line = document.createElementNS(SVG, "line");
    setAll(line, { class: "rubber", x1: dot.getAttribute("cx"), y1: dot.getAttribute("cy") });
    const done = new AbortController();
    const on = (name, listener) => window.addEventListener(name, listener, { signal: done.signal });
    const under = (event) => sourceAt(document.elementFromPoint(event.clientX, event.clientY));
    on("pointermove", (event) => {
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > LEAST_DRAG;
      if (!dragged) return;
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      setAll(svg.appendChild(line), { x2: point.x, y2: point.y });
      arm(grip);
    });
    const end = (event) => {
      done.abort();
      line.remove();
      if (dragged) drop(event.type === "pointerup" && under(event));
      setTimeout(() => (dragged = false));
    };
    on("pointerup", end);
    on("pointercancel", end);
  }

  group.onpointerdown = (event) => {
    const word = event.target.closest("svg [data-t]");
    const grip = word ? word.ownerSVGElement.querySelector(`[data-grip="${word.dataset.t}"]`) : event.target.closest(".grip");
    if (grip) drag(grip, event);
  };
  // A finger on a dot drags it. Anywhere else it scrolls the page.
  group.addEventListener("touchmove", (e) => e.target.matches("circle") && e.preventDefault(), { passive: false });

  group.onclick = (event) => {
    const grip = event.target.closest(".grip");
    if (!(dragged || grip || armed)) return; // the word's own action is sent
    event.stopPropagation();
    if (dragged) return;
    if (!grip) return drop(sourceAt(event.target));
    arm(grip === armed ? null : grip);
    const byKeyboard = event.detail === 0;
    if (armed && byKeyboard) grip.ownerSVGElement.querySelector("[data-s]").focus();
  };

  group.onkeydown = (event) => {
    const control = event.target.closest("svg [role=button]");
    const move = { ArrowRight: "next", ArrowDown: "next", ArrowLeft: "previous", ArrowUp: "previous" }[event.key];
    if (event.key === "Escape") return armed ? arm(null) : menu && send({ word: -1 });
    if (!control || !(move || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (move) control[`${move}ElementSibling`]?.focus();
    else control.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };

  if (menu) {
    placeBeside(menu, all(group, "[data-t][aria-pressed=true]").find(isShown) ?? group);
    if (group.contains(document.activeElement)) menu.querySelector(".bar").focus({ preventScroll: true });
  }
}
