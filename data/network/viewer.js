// Shows a laid-out network with vis-network. Users' text is only ever set as textContent or painted on the canvas.

const MARGIN = 10, FADED = 0.16, LARGEST_SCALE = 1.7;
const ICONS = {
  zoom_out: "M2 7h10",
  zoom_in: "M2 7h10M7 2v10",
  reset: "M2 1.5v3.5h3.5M2.3 5a5.1 5.1 0 1 1-.2 3.5",
  full_screen: "M1 5V1h4M9 1h4v4M13 9v4H9M5 13H1V9",
};

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Points along an edge, a few pixels apart. The curve is that of textviz/plots/network/layout.py.
function course(a, b, bend) {
  const length = Math.hypot(b.x - a.x, b.y - a.y), n = Math.min(Math.ceil(length / 3) + 2, 500);
  const angle = Math.atan2(b.y - a.y, b.x - a.x) - (Math.PI / 2) * bend, arm = (length * (1 + Math.abs(bend))) / 2;
  const via = { x: a.x + arm * Math.cos(angle), y: a.y + arm * Math.sin(angle) };
  const at = (t, axis) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * via[axis] + t ** 2 * b[axis];
  return Array.from({ length: n }, (_, i) => ({ x: at(i / (n - 1), "x"), y: at(i / (n - 1), "y") }));
}

class Viewer {
  // `onPick` is given the one or two words that were clicked, or none; `onMove`, all the dragged words' places.
  constructor(parent, { onPick = () => {}, onMove = () => {} } = {}) {
    Object.assign(this, { onPick, onMove, hovered: [], picked: [], lit: null });
    this.root = add(parent, "div", { className: "tv-network" });
    this.root.viewer = this;
    const header = add(this.root, "header");
    [this.dot, this.title, this.remark] = ["i", "b", "small"].map((tag) => add(header, tag));
    const actions = {
      zoom_out: () => this.zoom(1 / 1.3),
      zoom_in: () => this.zoom(1.3),
      reset: () => this.reset(),
      full_screen: () => (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen()),
    };
    this.buttons = Object.entries(actions).map(([name, onclick]) =>
      add(header, "button", { name, onclick, innerHTML: `<svg viewBox="0 0 14 14"><path d="${ICONS[name]}"/></svg>` }),
    );
    this.canvas = add(this.root, "div", { className: "tv-canvas", role: "img" });
    this.legend = add(this.root, "footer");
    this.tip = add(this.root, "div", { className: "tv-tip", hidden: true });
    this.network = new vis.Network(this.canvas, {}, {
      autoResize: false,
      physics: false,
      layout: { improvedLayout: false, randomSeed: 0 },
      edges: { chosen: false },
      interaction: { selectConnectedEdges: false, keyboard: false },
    });
    this.canvas.firstChild.tabIndex = -1;
    this.listen();
  }

  listen() {
    const { network, canvas } = this;
    // The wheel alone scrolls the page.
    canvas.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), true);
    canvas.onpointermove = (event) => event.buttons || this.hover({ x: event.offsetX, y: event.offsetY });
    canvas.onpointerleave = () => this.hover(null);
    network.on("click", ({ pointer }) => {
      this.picked = this.at(pointer.DOM)?.ids ?? [];
      this.hover(null);
      this.light();
      this.onPick(this.picked.map((id) => this.data.nodes[id].box.word));
    });
    network.on("dragStart", () => this.hover(null));
    network.on("dragEnd", ({ nodes }) => {
      network.unselectAll();
      if (!nodes.length) return;
      const { x, y } = network.getPosition(nodes[0]);
      this.moved.set(this.data.nodes[nodes[0]].box.word, [x, y]);
      this.onMove([...this.moved]);
    });
    this.observer = new ResizeObserver(() => this.fit());
    this.observer.observe(canvas);
  }

  // The same network again keeps its zoom and its dragged words.
  show(data, picked = [], moved = []) {
    const same = this.data?.layout === data.layout;
    this.data = data;
    if (!same) this.moved = new Map(moved);
    this.dot.style.background = data.colour;
    this.title.textContent = this.title.title = data.title;
    this.remark.textContent = data.remark;
    this.canvas.ariaLabel = `${data.title}. ${data.described}`;
    for (const button of this.buttons) button.title = button.ariaLabel = data.wording[button.name];
    this.legend.replaceChildren();
    for (const { shape, fill, text } of data.legend) {
      const entry = add(this.legend, "span");
      add(entry, "i", { className: shape }).style.setProperty("--fill", fill);
      entry.append(text);
    }
    this.page = getComputedStyle(this.root).backgroundColor;
    this.dark = this.page.match(/[\d.]+/g)[1] < 128;
    this.ink = this.dark ? "#ffffff" : "#1c2530";
    this.picked = data.nodes.filter((node) => picked.includes(node.box.word)).map((node) => node.id);
    this.hovered = [];
    this.tip.hidden = true;
    const view = { position: this.network.getViewPosition(), scale: this.network.getScale() };
    this.fill();
    same ? this.network.moveTo(view) : this.fit();
  }

  fill() {
    const nodes = this.data.nodes.map(({ box, ...node }) => {
      const [x, y] = this.moved.get(box.word) ?? [node.x, node.y];
      const nodeDimensions = { width: box.width, height: box.height };
      const ctxRenderer = ({ ctx, x, y }) => ({ drawNode: () => this.paint(ctx, node.id, box, x, y), nodeDimensions });
      return { ...node, x, y, ctxRenderer };
    });
    this.edges = new vis.DataSet(this.data.edges.toReversed());
    this.network.setData({ nodes, edges: this.edges });
    this.light();
  }

  paint(ctx, id, box, x, y) {
    const strength = this.lit && !this.lit.has(id) ? FADED : 1;
    // On a dark page pale boxes would outshine the top words, so they are darkened.
    const darkened = this.dark && box.pale;
    const fill = (colour, alpha) => (Object.assign(ctx, { fillStyle: colour, globalAlpha: alpha }), ctx.fill());
    const pill = (grown) => {
      const [width, height] = [box.width + 2 * grown, box.height + 2 * grown];
      ctx.beginPath();
      ctx.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
    };
    ctx.save();
    pill(1);
    fill(this.page, 1);
    pill(0);
    fill(darkened ? box.hue : box.fill, strength * (darkened ? 0.3 : 1));
    const ink = strength < 1 ? this.ink : darkened ? box.fill : box.ink;
    Object.assign(ctx, { globalAlpha: Math.max(strength, 0.42), fillStyle: ink, textAlign: "center" });
    Object.assign(ctx, { textBaseline: "alphabetic", font: `${box.bold ? "bold " : ""}${box.size}px ${this.data.font}` });
    ctx.fillText(box.label, x, y + 0.35 * box.size, box.width - 0.5 * box.size);
    if (this.picked.includes(id)) {
      pill(2.5);
      Object.assign(ctx, { strokeStyle: this.ink, lineWidth: 2 });
      ctx.stroke();
    }
    if (box.badge) {
      const [right, top] = [x + box.width / 2 - 2, y - box.height / 2 + 2];
      ctx.beginPath();
      ctx.arc(right, top, 6, 0, 2 * Math.PI);
      fill(this.page, 1);
      Object.assign(ctx, { globalAlpha: strength, strokeStyle: box.hue, lineWidth: 1, font: `8.5px ${this.data.font}` });
      ctx.stroke();
      ctx.fillStyle = this.ink;
      ctx.fillText(box.badge, right, top + 3);
    }
    ctx.restore();
  }

  // The node under a point, or else the nearest edge within reach.
  at(point) {
    const { x, y } = this.network.DOMtoCanvas(point), places = this.network.getPositions();
    const node = this.data.nodes.findLast(({ id, box }) =>
      Math.abs(places[id].x - x) <= box.width / 2 && Math.abs(places[id].y - y) <= box.height / 2);
    if (node) return { ids: [node.id], tip: node.box.tip };
    let found, least = 6 / this.network.getScale();
    for (const edge of this.data.edges) {
      const points = course(places[edge.from], places[edge.to], edge.bend);
      const distance = Math.min(...points.map((p) => Math.hypot(p.x - x, p.y - y))) - edge.width / 2;
      if (distance < least) [found, least] = [{ ids: [edge.from, edge.to], tip: edge.tip }, distance];
    }
    return found;
  }

  hover(point) {
    const found = point && this.at(point), ids = found?.ids ?? [];
    this.tip.hidden = !found;
    this.canvas.style.cursor = found ? "pointer" : "";
    if (found) {
      this.tip.textContent = found.tip;
      const left = Math.min(point.x + 14, this.canvas.clientWidth - this.tip.offsetWidth - 4);
      const top = Math.min(point.y + 16, this.canvas.clientHeight - this.tip.offsetHeight);
      Object.assign(this.tip.style, { left: `${left}px`, top: `${top + this.canvas.offsetTop}px` });
    }
    if (String(ids) === String(this.hovered)) return;
    this.hovered = ids;
    this.light();
  }

  // A chosen word stands out with its partners; an edge is only darkened, so that the picture does not flicker.
  light() {
    const word = [this.hovered, this.picked].find((ids) => ids.length === 1)?.[0];
    const joins = (edge, ids) => ids.length === 2 && ids.includes(edge.from) && ids.includes(edge.to);
    this.lit = word === undefined ? null : new Set([word, ...this.network.getConnectedNodes(word)]);
    this.edges.update(this.data.edges.map((edge) => {
      if (joins(edge, this.picked) || joins(edge, this.hovered))
        return { id: edge.id, width: Math.max(edge.width, 3), color: { color: this.ink, opacity: 1 } };
      const usual = Math.min(1, edge.color.opacity * (this.dark ? 1.3 : 1));
      const aside = this.lit?.has(edge.from) && this.lit.has(edge.to) ? 0.28 : 0.1;
      const opacity = !this.lit ? usual : edge.from === word || edge.to === word ? 1 : aside;
      return { id: edge.id, width: edge.width, color: { ...edge.color, opacity } };
    }));
    this.network.redraw();
  }

  fit() {
    const { clientWidth, clientHeight } = this.canvas;
    if (!this.data || !clientWidth || !clientHeight) return;
    const { width, height } = this.data;
    const scale = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, LARGEST_SCALE);
    this.network.setSize("100%", "100%");
    this.network.moveTo({ position: { x: width / 2, y: height / 2 }, scale: Math.max(scale, 0.05) });
    this.network.redraw();
    this.root.dataset.drawn = this.data.title;
  }

  zoom(factor) {
    this.network.moveTo({ scale: this.network.getScale() * factor });
  }

  reset() {
    this.moved.clear();
    this.fill();
    this.fit();
    this.onMove([]);
  }

  destroy() {
    this.observer.disconnect();
    this.network.destroy();
    this.root.remove();
  }
}
