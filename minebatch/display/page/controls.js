// The ways to choose a frame: the buttons, the keys, the slider with its marks, and the address.

const TICK = 12; // pixels a mark above the slider
let wholeBoard = false, addressTimer;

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
  // A button that was really disabled would lose the focus.
  for (const [id, target] of Object.entries(targets)) byId(id).setAttribute("aria-disabled", !canGo(target()));
}

function go(place) {
  show(place);
  writeAddress();
}

// A browser refuses a quick run of new addresses, as when a key is held down. The last one is then offered again.
function writeAddress() {
  const { address } = frames[at];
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
      tick.title = `${unit} ${frames[place].number}`;
      tick.style.left = `${(taken = left)}px`;
      tick.onclick = () => go(place);
    });
  }
}

function fit() {
  const fits = sizeCells(wholeBoard);
  if (fits) passFocus(byId("zoom"));
  byId("zoom").hidden = fits;
  byId("zoom").textContent = wholeBoard ? "Zoom in" : "Whole board";
  placeTicks();
  show(at);
}

for (const [id, target] of Object.entries(targets)) byId(id).onclick = () => canGo(target()) && go(target());
byId("slider").max = lastNumber;
byId("slider").setAttribute("aria-label", unit);
byId("slider").oninput = () => go(frameOf(Number(byId("slider").value)));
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
  if (pan && event.shiftKey) pane.scrollBy(...pan.map((sign) => 2 * LEGIBLE * sign));
  else if (key in keys) byId(keys[key]).click();
  else return;
  event.preventDefault();
};
window.onresize = fit;
// An address that ends in #35 opens at step 35. One that names no frame is put right.
window.onhashchange = () => {
  const number = Number(location.hash.slice(1)), named = frames.findIndex((frame) => frame.address === location.hash);
  at = named >= 0 ? named : number >= 0 && number <= lastNumber ? frameOf(number) : at;
  fit();
  if (location.hash) writeAddress();
};
window.onhashchange();
