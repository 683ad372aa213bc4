// Topics to tick, each with a key. Enter sends the ticked ones, with the document that they are about.
const KEYS = "1234567890abcdefghijklmnopqrstuvwxyz";

export default function ({ data, parentElement, setTriggerValue }) {
  const form = parentElement.querySelector(".ticks");
  const drawn = JSON.stringify(data);
  if (form.drawn !== drawn) {
    form.drawn = drawn;
    form.innerHTML = '<div></div><button type="button"></button>';
    form.lastChild.textContent = data.next;
    for (const [place, title] of data.topics) {
      const label = form.firstChild.appendChild(document.createElement("label"));
      label.innerHTML = `<input type="checkbox"><kbd>${KEYS[place] ?? ""}</kbd>`;
      label.append(title);
    }
  }
  const boxes = [...form.querySelectorAll("input")];
  const send = () => setTriggerValue("ticked", { asked: data.asked, marks: boxes.map((box) => box.checked) });
  form.lastChild.onclick = send;

  const onKey = (event) => {
    const isElsewhere = !form.contains(event.target) && event.target.closest("input, textarea, [role=dialog]");
    if (isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const box = boxes[data.topics.findIndex(([place]) => KEYS[place] === event.key.toLowerCase())];
    // Enter still presses a button that the Tab key has reached.
    if (event.key === "Enter" && !(event.target.matches("button, a, summary") && tabbed)) send();
    else if (box) box.click();
    else return void (tabbed = event.key === "Tab" || tabbed);
    tabbed = false;
    event.preventDefault();
    event.stopPropagation();
  };
  let tabbed = false;
  form.listening?.abort();
  const listening = (form.listening = new AbortController());
  document.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
