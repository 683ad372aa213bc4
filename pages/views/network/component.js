// Follows viewer.js, and joins it to Streamlit.
export default async function ({ parentElement, data, setTriggerValue }) {
  if (!globalThis.vis) await new Promise((loaded) => addEventListener("vis-loaded", loaded, { once: true }));
  const viewer = parentElement.querySelector(".tv-network")?.viewer ?? new Viewer(parentElement);
  viewer.onPick = (words) => {
    setTriggerValue("pick", { words });
    const sentences = document.querySelector(".st-key-network-sentences");
    if (words.length && sentences?.getBoundingClientRect().top > innerHeight - 100)
      sentences.scrollIntoView({ behavior: "smooth", block: "nearest" });
  };
  viewer.onMove = (places) => setTriggerValue("move", { places });
  viewer.root.style.height = `${data.pixels}px`;
  viewer.show(data.network, data.picked, data.moved);
  return () => viewer.destroy();
}
