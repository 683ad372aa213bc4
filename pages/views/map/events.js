// Tells Python of a click or a lasso, and draws over the map what depends on the zoom or on that choice.
// Streamlit's own events would send every lassoed point, and a changed figure would lose its zoom.
const ZOOMED = 1.4;
const TYPE = 13;

function finerLabels(context, plot, labels, place) {
  const corner = plot.getBoundingClientRect();
  const taken = [...plot.querySelectorAll(".annotation-text, .modebar")].map((name) => {
    const box = name.getBoundingClientRect();
    return [box.left - corner.left, box.top - corner.top, box.right - corner.left, box.bottom - corner.top];
  });
  const shown = new Map();
  for (const [text, ...point] of labels) {
    const [x, y] = place(point);
    const half = context.measureText(text).width / 2;
    if (x < half || y < TYPE || x > corner.width - half || y > corner.height - TYPE || shown.has(text)) continue;
    const box = [x - half - 14, y - 1.4 * TYPE, x + half + 14, y + 1.4 * TYPE];
    if (taken.some((other) => box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3])) continue;
    taken.push(box);
    shown.set(text, point);
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
  return [...shown];
}

function draw(canvas, plot, data, moving = {}) {
  const { width, height, xaxis, yaxis, font } = plot._fullLayout;
  const ranges = [xaxis, yaxis].map((axis) => [0, 1].map((end) => moving[`${axis._name}.range[${end}]`] ?? axis.range[end]));
  const part = (point, k) => (point[k] - ranges[k][0]) / (ranges[k][1] - ranges[k][0]);
  const place = (point) => [xaxis._offset + part(point, 0) * xaxis._length, yaxis._offset + (1 - part(point, 1)) * yaxis._length];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.cssText = `position: absolute; inset: 0; width: ${width}px; pointer-events: none`;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { strokeStyle: data.ink, lineWidth: 2, lineJoin: "round" });
  for (const outline of data.marked) {
    context.beginPath();
    if (outline.length === 1) context.arc(...place(outline[0]), 8, 0, 2 * Math.PI);
    else for (const corner of outline) context.lineTo(...place(corner));
    context.closePath();
    context.stroke();
  }

  Object.assign(context, { fillStyle: data.ink, strokeStyle: data.paper, lineWidth: 3.5 });
  Object.assign(context, { font: `${TYPE}px ${font.family}`, textAlign: "center", textBaseline: "middle" });
  const zoom = (xaxis.maxallowed - xaxis.minallowed) / (ranges[0][1] - ranges[0][0]);
  const labels = finerLabels(context, plot, zoom < ZOOMED ? [] : data.labels, place);
  canvas.textContent = labels.map(([text]) => text).join(", ");
  return Math.abs(zoom - 1) < 0.01 ? null : { ranges, tags: labels };
}

export default function ({ data, setStateValue, setTriggerValue }) {
  const canvas = Object.assign(document.createElement("canvas"), { className: "tv-map-labels" });
  window.hasWebGL ??= Boolean(document.createElement("canvas").getContext("webgl"));
  if (data.webgl && !window.hasWebGL) setTriggerValue("plain", true);
  let plot, seen, adding;
  const redraw = () => (seen = draw(canvas, plot, data));
  // Plotly's own selections would light several regions, and a lasso inside one would move it.
  const lassoed = ({ lassoPoints: line } = {}) => {
    if (!line) return;
    const earlier = adding ? data.marked.filter((outline) => outline.length > 1) : [];
    setTriggerValue("chosen", { outlines: [...earlier, line.x.map((x, i) => [x, line.y[i]])] });
    setTimeout(() => Plotly.update(plot, { selectedpoints: null }, { selections: [] }));
  };
  const handlers = {
    plotly_afterplot: redraw,
    plotly_relayout: redraw,
    plotly_relayouting: (moving) => draw(canvas, plot, data, moving),
    plotly_click: ({ points }) => setTriggerValue("chosen", { point: points[0].customdata }),
    plotly_selected: lassoed,
  };
  const leave = () => Object.entries(handlers).forEach((handler) => plot?.removeListener?.(...handler));
  // The chart is drawn later than this, and again whenever its figure changes.
  const timer = setInterval(() => {
    const found = document.querySelector(".st-key-map-canvas .js-plotly-plot");
    if (!found?._fullLayout?.xaxis?._length || (found === plot && canvas.isConnected)) return;
    leave();
    plot = found;
    plot.querySelectorAll(".tv-map-labels").forEach((old) => old.remove());
    plot.querySelector(".svg-container").append(canvas);
    Object.entries(handlers).forEach((handler) => plot.on(...handler));
    const dragmode = data.lasso ? "lasso" : "pan";
    if (plot._fullLayout.dragmode !== dragmode) Plotly.relayout(plot, { dragmode });
    plot.onpointerdown = (event) => void (adding = event.shiftKey);
    // Save needs the zoom. Telling it at every turn of the wheel would run the page each time.
    plot.onpointerleave = (event) => {
      if (!event.buttons && JSON.stringify(seen) !== JSON.stringify(data.seen)) setStateValue("seen", seen);
    };
    redraw();
  }, 60);
  window.leaveMap?.(); // Streamlit runs this again with new data, and cleans up only at the end
  return (window.leaveMap = () => {
    clearInterval(timer);
    leave();
  });
}
