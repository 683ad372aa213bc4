// A list of buttons that tells Python which was pressed. The arrow keys move through it.
export default function ({ data, parentElement, setTriggerValue }) {
  const list = parentElement.querySelector(".rows");
  if (list.drawn !== data.html) list.innerHTML = list.drawn = data.html;
  list.setAttribute("aria-label", data.label);
  const buttons = [...list.children];
  const mark = (chosen) =>
    buttons.forEach((button, place) => {
      button.setAttribute("aria-pressed", place === chosen);
      button.tabIndex = place === chosen ? 0 : -1;
    });
  mark(data.chosen);
  const { offsetTop, offsetHeight } = buttons[data.chosen];
  // It keeps the next rows in view too, as the last two may lie over it.
  if (getComputedStyle(buttons[data.chosen]).position !== "sticky")
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + 3 * offsetHeight - list.clientHeight));
  buttons.forEach((button, place) => {
    button.onclick = () => {
      mark(place);
      setTriggerValue("picked", place);
    };
    button.onkeydown = (event) => {
      const next = buttons[place + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    };
  });
}
