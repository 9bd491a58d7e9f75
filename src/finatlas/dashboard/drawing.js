// Draws a figure that arrives as nested [tag, attributes, text, children]. Text only ever goes through textContent.

const SVG = "http://www.w3.org/2000/svg";
const MARKS = "[data-node], [data-edge], [data-cell]";
const DRAG_PIXELS = 4;
const DEEPEST_ZOOM = 6;

function build([tag, attributes, text, children]) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name !== "xmlns") element.setAttribute(name, value);
  }
  if (text) element.textContent = text;
  for (const child of children) {
    // The browser's own tooltip is slow to come, so a title becomes a label that ours shows.
    if (child[0] === "title") element.setAttribute("aria-label", child[2]);
    else element.append(build(child));
  }
  return element;
}

function html(parent, tag, className, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function prepare(svg) {
  svg.setAttribute("role", "group");
  for (const mark of svg.querySelectorAll("[data-node]")) {
    mark.setAttribute("tabindex", 0);
    mark.setAttribute("role", "button");
  }
  // A hairline is hard to hit, so each edge gets a broad, unseen twin.
  for (const path of svg.querySelectorAll("[data-edge] path")) {
    const twin = path.parentNode.appendChild(path.cloneNode());
    twin.setAttribute("stroke", "transparent");
    twin.setAttribute("stroke-width", 5);
    twin.removeAttribute("stroke-dasharray");
  }
}

function stress(svg, mark) {
  const { node, edge } = mark?.dataset ?? {};
  const edges = [...svg.querySelectorAll("[data-edge]")].filter(
    ({ dataset }) => dataset.edge === edge || dataset.source === node || dataset.target === node,
  );
  const nodes = new Set([node, ...edges.flatMap(({ dataset }) => [dataset.source, dataset.target])]);
  const rows = new Set(edges.map(({ dataset }) => dataset.edge));
  svg.classList.toggle("stressing", node !== undefined || edge !== undefined);
  for (const each of svg.querySelectorAll("[data-node], [data-edge], [data-edge-label]")) {
    const own = each.dataset;
    each.classList.toggle("stressed", "node" in own ? nodes.has(own.node) : rows.has(own.edge ?? own.edgeLabel));
  }
}

function explain(frame, tip, mark, event) {
  tip.textContent = mark?.getAttribute("aria-label") ?? "";
  if (!mark) return;
  const box = frame.getBoundingClientRect();
  const [x, y] = [event.clientX - box.left, event.clientY - box.top];
  Object.assign(tip.style, { left: 0, top: 0 });
  tip.style.left = `${Math.max(0, x + tip.offsetWidth + 16 < box.width ? x + 14 : x - tip.offsetWidth - 10)}px`;
  tip.style.top = `${Math.max(0, y > tip.offsetHeight + 10 ? y - tip.offsetHeight - 10 : y + 24)}px`;
}

function camera(frame, svg) {
  const { width, height } = svg.viewBox.baseVal;
  const view = { x: 0, y: 0, zoom: 1 };
  const show = () => {
    view.x = Math.min(Math.max(view.x, 0), width - width / view.zoom);
    view.y = Math.min(Math.max(view.y, 0), height - height / view.zoom);
    svg.setAttribute("viewBox", `${view.x} ${view.y} ${width / view.zoom} ${height / view.zoom}`);
    frame.classList.toggle("zoomed", view.zoom > 1);
  };
  return {
    unitsPerPixel: () => width / view.zoom / svg.getBoundingClientRect().width,
    pan(dx, dy) {
      view.x -= dx;
      view.y -= dy;
      show();
    },
    // The point at these shares of the width and height stays where it is.
    zoom(factor, across = 0.5, down = 0.5) {
      const zoom = Math.min(Math.max(view.zoom * factor, 1), DEEPEST_ZOOM);
      view.x += across * width * (1 / view.zoom - 1 / zoom);
      view.y += down * height * (1 / view.zoom - 1 / zoom);
      view.zoom = zoom;
      show();
    },
  };
}

function addZoom(frame, svg, view) {
  const controls = html(frame, "div", "controls");
  const buttons = [["+", "Zoom in (or Ctrl and the wheel)", 1.5], ["−", "Zoom out", 1 / 1.5], ["Fit", "Show all", 0]];
  for (const [text, title, factor] of buttons) {
    Object.assign(html(controls, "button", "", text), { title, onclick: () => view.zoom(factor) });
  }
  // The plain wheel goes on scrolling the page; a pinch arrives as the wheel with Ctrl.
  svg.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = svg.getBoundingClientRect();
    const factor = Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 120);
    view.zoom(factor, (event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
  };
}

function addPointer(frame, svg, view, movable, send) {
  const tip = html(frame, "div", "tip");
  const activate = (mark) => {
    const { node, edge, source, target, cell } = mark.dataset;
    send({ node, edge, source, target, cell });
  };
  let press = null;
  let dragged = false;
  svg.onpointerdown = (event) => {
    const node = movable ? event.target.closest("[data-node]") : null;
    press = event.button === 0 ? { node, x: event.clientX, y: event.clientY, dx: 0, dy: 0 } : null;
    dragged = false;
  };
  svg.onpointermove = (event) => {
    const [dx, dy] = press && event.buttons ? [event.clientX - press.x, event.clientY - press.y] : [0, 0];
    dragged ||= Math.hypot(dx, dy) > DRAG_PIXELS;
    if (!press || !dragged) {
      const mark = event.target.closest(MARKS);
      stress(svg, mark);
      return explain(frame, tip, mark, event);
    }
    svg.setPointerCapture(event.pointerId);
    tip.textContent = "";
    const [x, y] = [dx * view.unitsPerPixel(), dy * view.unitsPerPixel()];
    if (press.node) press.node.setAttribute("transform", `translate(${x} ${y})`);
    else view.pan(x - press.dx, y - press.dy);
    Object.assign(press, { dx: x, dy: y });
  };
  svg.onpointerup = () => {
    if (dragged && press?.node) {
      const { node, x, y } = press.node.dataset;
      send({ node, x: Number(x) + press.dx, y: Number(y) + press.dy });
    }
    press = null;
  };
  svg.onpointerleave = svg.onpointercancel = () => {
    stress(svg, null);
    tip.textContent = "";
  };
  svg.onclick = (event) => {
    const mark = event.target.closest(MARKS);
    if (mark && !dragged) activate(mark);
    dragged = false;
  };
  svg.onkeydown = (event) => {
    if (event.key === "Enter" && event.target.matches(MARKS)) activate(event.target);
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  let frame = parentElement.querySelector(".drawing");
  const content = JSON.stringify([data.svg, data.movable]);
  // A rerun that changes nothing keeps the zoom and the keyboard focus.
  if (frame?.content !== content || frame.querySelector("[data-node][transform]")) {
    frame?.remove();
    frame = Object.assign(html(parentElement, "div", data.movable ? "drawing movable" : "drawing"), { content });
    const svg = frame.appendChild(build(data.svg));
    const { width, height } = svg.viewBox.baseVal;
    // As large as fits the window, but never so small that the type is hard to read.
    frame.style.maxWidth = `clamp(640px, ${(84 * width) / height}vh, 880px)`;
    prepare(svg);
    const view = camera(frame, svg);
    addZoom(frame, svg, view);
    addPointer(frame, svg, view, data.movable, (event) => frame.send("event", event));
  }
  frame.send = setTriggerValue;
  for (const node of frame.querySelectorAll("[data-node]")) {
    node.classList.toggle("selected", node.dataset.node === data.selected);
  }
}
