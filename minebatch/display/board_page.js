// Shows the frames that board_page.py has worked out. Text reaches the page only as text, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const { title, subtitle, width, height, wraps, looks, outlines, frames } = JSON.parse(byId("data").textContent);
const board = byId("board"), pane = board.parentNode, aside = document.querySelector("aside"), last = frames.length - 1;
const LEGIBLE = 28, LARGEST = 64; // pixels a cell
const TICK = 12; // pixels a mark above the slider
const drawn = new Uint8Array(width * height).fill(255);
let at = 0, wholeBoard = false, addressTimer;

// The slider and the address count steps, as --explain does. A flood is one frame of many steps.
let stepCount = 0;
for (const frame of frames) [frame.number, stepCount] = [stepCount, stepCount + frame.steps];
const lastNumber = frames[last].number, frameOf = (number) => frames.findLastIndex((frame) => frame.number <= number);

function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function paint(cell, mark) {
  cell.textContent = looks[mark].symbol;
  cell.className = `cell m${mark}${looks[mark].small ? " small" : ""}`;
}

const colLabels = [], rowLabels = [], cells = [];
const labels = add(board, "div");
add(labels, "small");
for (let col = 0; col < width; col++) colLabels.push(add(labels, "small", col));
for (let row = 0; row < height; row++) {
  const line = add(board, "div");
  rowLabels.push(add(line, "small", row));
  for (let col = 0; col < width; col++) cells.push(add(line, "span"));
}

function showBoard(frame) {
  const marks = new Uint8Array(drawn.length);
  for (const { changes } of frames.slice(0, at + 1)) {
    for (const [first, end, mark] of changes) marks.fill(mark, first, end);
  }
  marks.forEach((mark, cell) => mark !== drawn[cell] && paint(cells[cell], mark));
  drawn.set(marks);
  for (const lit of board.querySelectorAll("[data-outline], [data-decided], [data-pointed], .lit")) {
    for (const name of ["outline", "decided", "pointed"]) delete lit.dataset[name];
    lit.classList.remove("lit");
  }
  for (const cell of frame.decided) cells[cell].dataset.decided = "";
  for (const [cell, meaning] of frame.outlines) {
    cells[cell].dataset.outline = meaning;
    for (const label of [rowLabels[Math.floor(cell / width)], colLabels[cell % width]]) label.classList.add("lit");
  }
}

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
      bringIntoView([cell]);
    };
  });
}

function offerMore() {
  const hiddenPart = byId("lines").getBoundingClientRect().bottom - byId("foot").getBoundingClientRect().top;
  byId("more").hidden = hiddenPart < 2;
  aside.style.scrollPaddingBottom = `${byId("foot").offsetHeight}px`; // so that a name with the focus is not covered
}

function showWords(frame) {
  const steps = lastNumber - 1, { number } = frame;
  const which = frame.steps > 1 ? `Steps ${number} to ${number + frame.steps - 1}` : `Step ${number}`;
  byId("count").textContent = at && at < last ? `${which} of ${steps}` : `${steps} step${steps === 1 ? "" : "s"}`;
  byId("heading").textContent = frame.heading;
  for (const part of ["lines", "found"]) {
    byId(part).replaceChildren();
    for (const text of frame[part]) addLine(byId(part), text);
  }
  aside.scrollTop = 0;
  byId("more").hidden = true;
  byId("key").replaceChildren();
  const entry = (mark, meaning) => {
    const item = add(byId("key"), "li"), swatch = add(item, "span");
    paint(swatch, mark);
    item.append(meaning);
    return swatch;
  };
  for (const meaning of new Set(frame.outlines.map((pair) => pair[1]))) entry(0, meaning).dataset.outline = meaning;
  const marks = [...new Set(drawn)].sort((a, b) => a - b), chance = marks.find((mark) => looks[mark].small);
  for (const mark of marks) if (looks[mark].meaning) entry(mark, looks[mark].meaning);
  if (chance) entry(chance, "chance of a mine");
  offerMore();
}

// The board moves only if it must, and then puts the cells in the middle. If they cannot all be seen, it tries the
// next list of cells, and in the end takes the first cell of the last list.
function bringIntoView(...choices) {
  const lists = choices.filter((some) => some.length).map((some) => some.map((cell) => cell.getBoundingClientRect()));
  if (!lists.length) return;
  const view = pane.getBoundingClientRect();
  const shift = (near, far, room) => {
    const spans = [...lists, lists.at(-1).slice(0, 1)].map((boxes) => [
      Math.min(...boxes.map((box) => box[near])),
      Math.max(...boxes.map((box) => box[far])),
    ]);
    const [low, high] = spans.find(([low, high]) => high - low < room - LEGIBLE) ?? spans.at(-1);
    if (low >= view[near] + 2 * LEGIBLE && high <= view[near] + room - LEGIBLE) return 0;
    return (low + high) / 2 - view[near] - (room + LEGIBLE) / 2;
  };
  pane.scrollBy(shift("left", "right", pane.clientWidth), shift("top", "bottom", pane.clientHeight));
}

const targets = {
  first: () => 0,
  last: () => last,
  back: () => at - 1,
  next: () => at + 1,
};
for (const kind of ["hard", "guess"]) {
  targets[`next-${kind}`] = () => frames.findIndex((frame, place) => place > at && frame.kind === kind);
  targets[`back-${kind}`] = () => frames.findLastIndex((frame, place) => place < at && frame.kind === kind);
  byId(`next-${kind}`).parentNode.hidden = !frames.some((frame) => frame.kind === kind);
}
const canGo = (place) => place in frames && place !== at;

function show(place) {
  const frame = frames[(at = place)];
  byId("slider").value = frame.number;
  showBoard(frame);
  showWords(frame);
  for (const [id, target] of Object.entries(targets)) byId(id).disabled = !canGo(target());
  const outlined = frame.outlines.map(([cell]) => cells[cell]), decided = frame.decided.map((cell) => cells[cell]);
  bringIntoView([...outlined, ...decided], decided);
}

function go(place) {
  show(place);
  writeAddress();
}

// A browser refuses a quick run of new addresses, as when a key is held down. The last one is then offered again.
function writeAddress() {
  const address = `#${frames[at].number}`;
  clearTimeout(addressTimer);
  try {
    history.replaceState(null, "", address);
  } catch {}
  if (location.hash !== address) addressTimer = setTimeout(writeAddress, 1000);
}

// No mark may cover another. Guesses move aside for each other; hard steps, and guesses too many for that, are thinned.
function placeTicks() {
  const room = byId("ticks").clientWidth;
  byId("ticks").replaceChildren();
  for (const [kind, symbol] of [["guess", "?"], ["hard", "◆"]]) {
    const places = [...frames.keys()].filter((place) => frames[place].kind === kind);
    const allFit = kind === "guess" && TICK * places.length <= room;
    let taken = -Infinity;
    places.forEach((place, order) => {
      let left = (room * frames[place].number) / lastNumber;
      if (allFit) left = Math.min(Math.max(left, taken + TICK), room - TICK * (places.length - 1 - order));
      else if (left < taken + TICK) return;
      const tick = add(byId("ticks"), "span", symbol);
      tick.className = kind;
      tick.title = `Step ${frames[place].number}`;
      tick.style.left = `${(taken = left)}px`;
      tick.onclick = () => go(place);
    });
  }
}

function fit() {
  const fitting = Math.floor(Math.min((pane.offsetWidth - 36) / width, (pane.offsetHeight - 32) / height, LARGEST));
  board.style.setProperty("--cell", `${Math.max(fitting, wholeBoard ? 1 : LEGIBLE)}px`);
  byId("zoom").hidden = fitting >= LEGIBLE;
  byId("zoom").textContent = wholeBoard ? "Zoom in" : "Whole board";
  placeTicks();
  show(at);
}

// For the dark theme: the same hue with the lightness turned over, and kept short of pure black and white.
function darkened(colour) {
  const parts = colour.match(/\w\w/g).map((part) => parseInt(part, 16));
  const lift = 255 - Math.max(...parts) - Math.min(...parts);
  return `rgb(${parts.map((part) => Math.round(24 + 0.88 * (part + lift)))})`;
}

const style = add(document.head, "style").sheet;
for (const [media, shade] of [["all", String], ["screen and (prefers-color-scheme: dark)", darkened]]) {
  const rules = looks.map(({ ground, ink }, mark) => `.m${mark} { background: ${shade(ground)}; color: ${shade(ink)} }`);
  for (const [meaning, { colour, line, is_round }] of Object.entries(outlines)) {
    const border = `border: max(2px, .1 * var(--cell)) ${line} ${shade(colour)}; border-radius: ${is_round ? "50%" : 0}`;
    rules.push(`[data-outline="${meaning}"]::after { ${border} }`);
  }
  style.insertRule(`@media ${media} { ${rules.join("")} }`, style.cssRules.length);
}
document.title = byId("title").textContent = title;
byId("subtitle").textContent = subtitle;
board.style.setProperty("--columns", width);
board.classList.toggle("wraps", wraps);

for (const [id, target] of Object.entries(targets)) byId(id).onclick = () => go(target());
byId("slider").max = lastNumber;
byId("slider").oninput = () => go(frameOf(Number(byId("slider").value)));
byId("more").onclick = () => aside.scrollBy(0, Math.max(aside.clientHeight - byId("foot").offsetHeight - 24, 24));
aside.onscroll = offerMore;
// The arrows move a board that has the focus. A click must not give it the focus, or they would stop stepping.
pane.onmousedown = (event) => event.preventDefault();
byId("zoom").onclick = () => {
  wholeBoard = !wholeBoard;
  fit();
};
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase(), way = event.shiftKey ? "back" : "next";
  const pan = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] }[key];
  const keys = { arrowleft: "back", arrowright: "next", home: "first", end: "last", h: `${way}-hard`, g: `${way}-guess` };
  if (event.target === byId("slider")) Object.assign(keys, { arrowdown: "back", arrowup: "next" });
  if (pan && (event.shiftKey || event.target === pane)) pane.scrollBy(...pan.map((sign) => 2 * LEGIBLE * sign));
  else if (key in keys) byId(keys[key]).click();
  else return;
  event.preventDefault();
};
window.onresize = fit;
// An address that ends in #35 opens at step 35.
window.onhashchange = () => {
  const number = Number(location.hash.slice(1));
  at = number >= 0 && number <= lastNumber ? frameOf(number) : at;
  fit();
};
window.onhashchange();
