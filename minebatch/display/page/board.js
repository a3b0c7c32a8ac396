// The board: its cells and their colours, and which part of it is in view.

const board = byId("board"), pane = board.parentNode;
const LEGIBLE = 28, LARGEST = 64; // pixels a cell
const drawn = new Uint8Array(width * height).fill(255);
const rowOf = (cell) => Math.floor(cell / width), colOf = (cell) => cell % width;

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
board.style.setProperty("--columns", width);
board.classList.toggle("wraps", wraps);

// For the dark theme: the same hue with the lightness turned over, and kept short of pure black and white. Ink that
// ends up light is paled further, since a mid-tone is hard to read on a dark ground.
function darkened(colour, isInk) {
  const parts = colour.match(/\w\w/g).map((part) => parseInt(part, 16));
  const lift = 255 - Math.max(...parts) - Math.min(...parts), pale = isInk && lift > 0 ? 0.45 : 0;
  return `rgb(${parts.map((part) => Math.round((1 - pale) * (24 + 0.88 * (part + lift)) + pale * 255))})`;
}

const style = add(document.head, "style").sheet;
for (const [media, shade] of [["all", String], ["screen and (prefers-color-scheme: dark)", darkened]]) {
  const rules = looks.map(({ ground, ink }, mark) => `.m${mark} { background: ${shade(ground)}; color: ${shade(ink, true)} }`);
  for (const [meaning, { colour, line, is_round }] of Object.entries(outlines)) {
    const border = `border: max(2px, .1 * var(--cell)) ${line} ${shade(colour)}; border-radius: ${is_round ? "50%" : 0}`;
    rules.push(`[data-outline="${meaning}"]::after { ${border} }`);
  }
  style.insertRule(`@media ${media} { ${rules.join("")} }`, style.cssRules.length);
}

function showBoard(frame) {
  const marks = new Uint8Array(drawn.length);
  for (const { changes } of frames.slice(0, at + 1)) {
    for (const [first, end, mark] of changes) marks.fill(mark, first, end);
  }
  marks.forEach((mark, cell) => mark !== drawn[cell] && paint(cells[cell], mark));
  drawn.set(marks);
  for (const lit of board.querySelectorAll("[data-outline], [data-decided], [data-flag], [data-pointed], .lit")) {
    for (const name of ["outline", "decided", "flag", "pointed"]) delete lit.dataset[name];
    lit.classList.remove("lit");
  }
  for (const cell of frame.decided) cells[cell].dataset.decided = "";
  for (const cell of frame.flags) cells[cell].dataset.flag = "";
  for (const [cell, meaning] of Object.entries(frame.outlines)) {
    cells[cell].dataset.outline = meaning;
    for (const label of [rowLabels[rowOf(cell)], colLabels[colOf(cell)]]) label.classList.add("lit");
  }
  // The beginning has no cells of its own to show, so it looks at the place where something first happens.
  const subject = at ? frame : (frames.find((later) => later.focus.length + later.decided.length) ?? frame);
  const focus = [...subject.decided, ...subject.focus];
  if (wraps && focus.length) rollTo(focus);
  bringIntoView(focus);
}

// A torus that does not fit is rolled round, so that its cut lies in the widest gap between these cells.
const rolling = add(document.head, "style");
function rollTo(focus) {
  const axes = [["#board > ", rowOf, height, pane.scrollHeight > pane.clientHeight]];
  axes.push(["#board > div > ", colOf, width, pane.scrollWidth > pane.clientWidth]);
  const rules = axes.map(([parent, placeOf, size, scrolls]) => {
    const places = [...new Set(focus.map(placeOf))].sort((a, b) => a - b);
    const gaps = places.map((place, order) => (places[order + 1] ?? places[0] + size) - place);
    const gap = Math.max(...gaps), cut = (places[gaps.lastIndexOf(gap)] + Math.ceil(gap / 2)) % size;
    const meetsSeam = places[0] === 0 || places.at(-1) === size - 1 || gap > gaps.at(-1);
    return scrolls && meetsSeam ? `${parent}:nth-child(n + 2):nth-child(-n + ${cut + 1}) { order: 1 }` : "";
  });
  if (rolling.textContent !== rules.join("")) rolling.textContent = rules.join("");
}

// The board moves only if it must, and then puts the cells in the middle. If they cannot all be seen, it takes the
// first, and each later one that still fits.
function bringIntoView(focus) {
  if (!focus.length) return;
  const view = pane.getBoundingClientRect();
  const shift = (labelOf, near, far, room) => {
    let [low, high] = [Infinity, -Infinity];
    for (const box of focus.map((cell) => labelOf(cell).getBoundingClientRect())) {
      const wider = [Math.min(low, box[near]), Math.max(high, box[far])];
      if (low > high || wider[1] - wider[0] < room - LEGIBLE) [low, high] = wider;
    }
    if (low >= view[near] + 2 * LEGIBLE && high <= view[near] + room - LEGIBLE) return 0;
    return (low + high) / 2 - view[near] - (room + LEGIBLE) / 2;
  };
  const across = shift((cell) => colLabels[colOf(cell)], "left", "right", pane.clientWidth);
  pane.scrollBy(across, shift((cell) => rowLabels[rowOf(cell)].parentNode, "top", "bottom", pane.clientHeight));
}

// Give the cells the largest size that fits, and say whether they can be read at that size.
function sizeCells(wholeBoard) {
  const fitting = Math.floor(Math.min((pane.offsetWidth - 36) / width, (pane.offsetHeight - 32) / height, LARGEST));
  board.style.setProperty("--cell", `${Math.max(fitting, wholeBoard ? 1 : LEGIBLE)}px`);
  return fitting >= LEGIBLE;
}
