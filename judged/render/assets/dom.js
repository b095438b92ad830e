// Building elements. A string child is always a text node, so users' text cannot become markup.

function el(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

// dir="auto" goes by the first letter, and Persian often opens with an English name.
function direction(text) {
  const words = text.slice(0, 2000).match(/\p{L}+/gu) ?? [];
  const rightToLeft = words.filter((word) => /^[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(word)).length;
  return rightToLeft && 3 * rightToLeft >= words.length ? "rtl" : "ltr";
}

const userText = (spec, text) => el(spec, { dir: direction(text) }, text);
const byId = (id) => document.getElementById(id);
const pageData = () => JSON.parse(byId("data").textContent);
