// The frames that board_page.py has worked out, and their numbers. The scripts that follow share these names.
"use strict";

const byId = (id) => document.getElementById(id);
const { title, subtitle, unit, width, height, wraps, looks, outlines, frames } = JSON.parse(byId("data").textContent);
const last = frames.length - 1;
let at = 0; // the frame that is shown

// The slider and the address count steps, as --explain does, or a review's moves. A flood is one frame of many steps.
// A frame of no steps, such as a missed deduction, is a part of the one before: #7.1 follows #7.
let nextNumber = 0;
frames.forEach((frame, place) => {
  const before = frames[place - 1];
  [frame.number, frame.part] = frame.steps ? [nextNumber, 0] : [before.number, before.part + 1];
  frame.address = frame.part ? `#${frame.number}.${frame.part}` : `#${frame.number}`;
  nextNumber += frame.steps;
});
const lastNumber = frames[last].number;
const frameOf = (number) => frames.findLastIndex((frame) => frame.number <= number && !frame.part);

// Text reaches the page only through this function and textContent, so it is never taken for markup.
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}
