// Right-to-left text beside numbers and English. The style sheet draws the marks that order it, so they are never copied.

const RIGHT = "\\u0590-\\u065f\\u066a-\\u06ef\\u06fa-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc"; // without the digits
const HAS_RIGHT = new RegExp(`[${RIGHT}]`);
const STRETCH = new RegExp(`[^${RIGHT}]+|[${RIGHT}\\u200c]+`, "g");
const NOT_PROSE = /```[^]*?```|`[^`\n]*`|\b(?:https?:\/\/|www\.)[^\s)]+|[\w-]+(?:[.@][\w-]+)+[!-~]*/g;
const [LEFT_MARK, OPEN_LEFT, OPEN_RIGHT, OPEN_NUMBER, CLOSE] = ["\u200e", "\u2066", "\u2067", "\u2066\u202d", "\u2069"];

// dir="auto" goes by the first letter. Persian is full of links and English names, which say little of its language.
function direction(text) {
  const sample = text.slice(0, 2000);
  if (!HAS_RIGHT.test(sample)) return "ltr";
  const prose = sample.replace(NOT_PROSE, " ");
  const opensRight = HAS_RIGHT.test(prose.match(/\p{L}/u)?.[0] ?? "");
  let lead = 0;
  for (const stretch of prose.match(STRETCH)) {
    const words = stretch.match(/\p{L}+/gu) ?? [];
    if (HAS_RIGHT.test(stretch)) lead += words.length && (opensRight ? 2 : 1);
    else {
      const english = words.some((word) => COMMON_ENGLISH.has(word));
      for (const word of words) lead -= english && word === word.toLowerCase() ? 1 : 1 / 8;
    }
  }
  return lead > 0 ? "rtl" : "ltr";
}

const LONGEST_NUMBER = 30;
const GROUP = "(?:\\p{Nd}+|\\(\\p{Nd}+\\)|[*•]{4})";
const LEFTWARD = new RegExp(
  `(?<latin>(?:\\p{Nd}+-)*\\p{Script=Latin}[^${RIGHT}\\n]*)`
  + `|(?<![\\p{Nd}][.,:/٫٬]?)\\+?${GROUP}(?:[-‐‑– \\u00a0]${GROUP})*(?![.,:/٫٬]?\\p{Nd})`,
  "gu",
);

// A phone number, card number or date reads from the left. A range, or two numbers side by side, reads like the words.
function isOneNumber(figures) {
  const groups = figures.split(/[^\p{Nd}*•]+/u).filter(Boolean);
  if (groups.length > 2 || figures.startsWith("+")) return true;
  return groups.length === 2 && groups.join("").length >= 7 && /^[(0۰٠]|[-‐‑–]/.test(figures);
}

// Each mark is a place in the text and what goes there.
function marksInProse(text, from = 0) {
  return [...text.matchAll(LEFTWARD)].flatMap(({ 0: found, index, groups }) => {
    const start = from + index;
    if (!groups.latin) return isOneNumber(found) ? [[start, OPEN_NUMBER], [start + found.length, CLOSE]] : [];
    // The digits before a code, and the signs that end a link or "C++", belong to it.
    const signs = found.match(/\w[/+#]+(?=\W*$)/);
    return [/^\p{Nd}/u.test(found) && [start, LEFT_MARK], signs && [start + signs.index + signs[0].length, LEFT_MARK]].filter(Boolean);
  });
}

const turned = (words, start) =>
  [[start, direction(words) === "rtl" ? OPEN_RIGHT : OPEN_LEFT], ...marksInProse(words, start), [start + words.length, CLOSE]];

// A sentence or a line of code in the other script has its own direction. A name in a list keeps the list's.
function marksInLines(text, usual) {
  return [...text.matchAll(/.+/g)].flatMap(({ 0: words, index }) => {
    const other = !/^\s*(?:[-*•]|\p{Nd}+[.)]) /u.test(words) && /\p{L}/u.test(words) && direction(words) !== usual;
    return (other ? turned : marksInProse)(words, index);
  });
}

const INSERTED = new RegExp(`"((?:[^"\\\\\\n]|\\\\.)*)("|$)|[${RIGHT}](?:[${RIGHT}\\p{Nd}\\u200c _./«»-]*[${RIGHT}])?`, "gu");

function marksInMessage(text) {
  return [...text.matchAll(INSERTED)].flatMap(({ 0: found, 1: quoted, index }) => {
    const [words, start] = quoted == null ? [found, index] : [quoted, index + 1];
    return HAS_RIGHT.test(words) ? turned(words, start) : [];
  });
}

function textNodes(root) {
  const [walker, nodes] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

// The marks are empty elements, so a number stays whole where a highlight ends inside it.
function insertMarks(nodes, find) {
  const text = nodes.map((node) => node.data).join("");
  if (!HAS_RIGHT.test(text)) return;
  const marks = find(text);
  let start = text.length;
  for (const node of nodes.toReversed()) {
    start -= node.length;
    while (marks.at(-1)?.[0] >= start) {
      const [at, mark] = marks.pop();
      const rest = node.splitText(at - start);
      rest.before(el("span", { "data-bidi": mark }));
      // The halves of a number on two lines would be read in the wrong order.
      if (mark === OPEN_NUMBER && rest.length <= LONGEST_NUMBER) rest.replaceWith(el("span.unbroken", null, rest.data));
    }
  }
}

// A user's text, in its own direction, unless it is JSON. The children may be strings or elements.
function userText(spec, ...children) {
  const element = el(spec, null, children);
  const json = /^[[{][\s[{]*"/m.test(element.textContent.slice(0, 500));
  const own = direction(element.textContent);
  element.dir = json ? "ltr" : own;
  // A browser that has to look for another font at every word is ten times slower.
  if (json && own === "rtl") element.style.fontFamily = "var(--persian)";
  insertMarks(textNodes(element), json ? marksInMessage : (text) => marksInLines(text, element.dir));
  return element;
}

// An English message or JSON. Names and quotations in it keep their own direction, and leave its order alone.
function messageText(spec, ...children) {
  const element = el(spec, { dir: "ltr" }, children);
  insertMarks(textNodes(element), marksInMessage);
  return element;
}

// In a template, a <bdi> holds a user's text, and all else is a message.
for (const node of textNodes(document.body)) {
  const parent = node.parentElement;
  if (parent.closest("script, noscript, svg, select, textarea, [dir=rtl]") || !HAS_RIGHT.test(node.data)) continue;
  const users = parent.matches("bdi:not([dir=ltr])");
  if (users) parent.dir = direction(node.data);
  insertMarks([node], users ? marksInProse : marksInMessage);
}
