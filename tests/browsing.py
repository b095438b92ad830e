"""What a person sees of a page. Playwright's own text matchers also match what is hidden."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect
from programs import program

PHONE = {"width": 360, "height": 700}

_PAINTED = """element => {
  const letters = [], walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (let at = 0; at < node.length; at++) {
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const box = [...range.getClientRects()].find((each) => each.width);
      if (box) letters.push({ letter: node.data[at], x: box.x + box.width / 2, y: box.y + box.height / 2 });
    }
  }
  letters.sort((one, other) => (Math.abs(one.y - other.y) > 8 ? one.y - other.y : one.x - other.x));
  return letters.map(({ letter }) => letter).join("");
}"""


def sees(locator, *texts):
    """The element is displayed, and so is each text in it. Styles change the case of letters."""
    expect(locator).to_be_visible()
    for text in texts:
        expect(locator).to_contain_text(text, use_inner_text=True, ignore_case=True)


def does_not_see(locator, text):
    expect(locator).not_to_contain_text(text, use_inner_text=True, ignore_case=True)


def sees_each(locator, texts):
    """The displayed elements are as many as the texts, and each shows just its own."""
    expect(locator.filter(visible=True)).to_have_text(texts, use_inner_text=True)


def painted(locator):
    """Its letters as they stand on the screen, each line from left to right."""
    return locator.evaluate(_PAINTED)


def go(page, steps):
    """Back (-1) or Forward (1). Within one page, Playwright's go_back never returns in Firefox."""
    page.evaluate(
        "steps => new Promise(done => { addEventListener('popstate', () => done()); history.go(steps); })",
        steps,
    )


def printed(page, path="printed.pdf"):
    """The text on A4 paper, and about the size in points of its ordinary words. Only Chromium prints."""
    page.pdf(path=path, format="A4")
    subprocess.run([program("pdftotext"), "-bbox", path, "words.html"], check=True)
    words = ElementTree.fromstring(Path("words.html").read_bytes()).findall(".//{*}word")
    heights = sorted(float(word.get("yMax")) - float(word.get("yMin")) for word in words)
    return " ".join(word.text for word in words), heights[len(heights) // 2] / 1.15
