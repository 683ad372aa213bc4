// Tells Python what Streamlit's own events do not: which groups the legend hides, and that a lasso was cleared.
export default function ({ data, setStateValue, setTriggerValue }) {
  let told = JSON.stringify(data.hidden);
  let watched;
  const cleared = () => setTriggerValue("cleared", true);
  const timer = setInterval(() => {
    const plot = document.querySelector(".st-key-map-canvas .js-plotly-plot");
    if (!plot?.data || !plot.on) return;
    if (plot !== watched) (watched = plot).on("plotly_deselect", cleared);
    const hidden = [...new Set(plot.data.filter((x) => x.visible === "legendonly").map((x) => x.legendgroup))];
    if (JSON.stringify(hidden) !== told) setStateValue("hidden", hidden);
    told = JSON.stringify(hidden);
  }, 100);
  return () => {
    clearInterval(timer);
    watched?.removeListener?.("plotly_deselect", cleared);
  };
}
