// The words beside the board: a frame's sentences, and the key.

const aside = document.querySelector("aside");
document.title = byId("title").textContent = title;
byId("subtitle").textContent = subtitle;

// The name of a cell points it out on the board.
function addLine(parent, text) {
  const line = add(parent, "p");
  text.split(/(\(\d+,\d+\))/).forEach((part, place) => {
    const [row, col] = place % 2 ? part.match(/\d+/g).map(Number) : [];
    const cell = col < width && cells[row * width + col];
    if (!cell) return line.append(part.replace(/(?<=\d) ([-=]) /g, "\u00a0$1\u2060\u00a0")); // a sum stays on one line
    const name = add(line, "b", part);
    name.tabIndex = 0;
    name.onpointerenter = () => (cell.dataset.pointed = "");
    name.onmouseleave = name.onblur = () => delete cell.dataset.pointed;
    name.onclick = name.onfocus = () => {
      cell.dataset.pointed = "";
      bringIntoView([row * width + col]);
    };
  });
}

// An element that is about to go hands the focus to the words, or Tab would start again from the top of the page.
function passFocus(element) {
  if (element.contains(document.activeElement)) aside.focus({ preventScroll: true });
}

function offerMore() {
  const hiddenPart = byId("lines").getBoundingClientRect().bottom - byId("foot").getBoundingClientRect().top;
  if (hiddenPart < 2) passFocus(byId("more"));
  byId("more").hidden = hiddenPart < 2;
  aside.style.scrollPaddingBottom = `${byId("foot").offsetHeight}px`; // so that a name with the focus is not covered
}

function showWords(frame) {
  const steps = lastNumber - 1, { number } = frame;
  const which = frame.steps > 1 ? `${unit}s ${number} to ${number + frame.steps - 1}` : `${unit} ${number}`;
  const whole = unit === "Step" ? `${steps} step${steps === 1 ? "" : "s"}` : "";
  byId("count").textContent = at === last || (whole && !at) ? whole : `${which} of ${steps}`;
  byId("heading").textContent = frame.heading;
  for (const part of ["lines", "found"]) {
    passFocus(byId(part));
    byId(part).replaceChildren();
    for (const text of frame[part]) addLine(byId(part), text);
  }
  aside.scrollTop = 0;
  passFocus(byId("more"));
  byId("more").hidden = true;
  showKey(frame);
  offerMore();
}

function showKey(frame) {
  byId("key").replaceChildren();
  const entry = (mark, meaning) => {
    const item = add(byId("key"), "li"), swatch = add(item, "span");
    paint(swatch, mark);
    item.append(meaning);
    return swatch;
  };
  // An outline is shown on a copy of a cell that has it.
  const examples = new Map(Object.entries(frame.outlines).map(([cell, meaning]) => [meaning, drawn[cell]]));
  for (const [meaning, mark] of examples) entry(mark, meaning).dataset.outline = meaning;
  const marks = [...new Set(drawn)].sort((a, b) => a - b), chance = marks.find((mark) => looks[mark].small);
  for (const mark of marks) if (looks[mark].meaning) entry(mark, looks[mark].meaning);
  if (chance) entry(chance, "chance of a mine");
  if (frame.flags.length) entry(drawn[frame.flags[0]], "with your flag").dataset.flag = "";
}

byId("more").onclick = () => aside.scrollBy(0, Math.max(aside.clientHeight - byId("foot").offsetHeight - 24, 24));
aside.onscroll = offerMore;
