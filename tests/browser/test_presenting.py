import re

from driver import overflow, settle
from playwright.sync_api import expect

from nmtviz.lesson.tour import STEPS

SMALLEST_TEXT = """() => {
  const sizes = [];
  const walker = document.createTreeWalker(document.querySelector('.stMain'), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || element.closest('.spoken, title')) continue;
    if (!element.checkVisibility()) continue;
    const matrix = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    sizes.push(parseFloat(getComputedStyle(element).fontSize) * Math.hypot(matrix.a, matrix.b));
  }
  return Math.min(...sizes);
}"""
SCROLLS = """all => all.some((e) =>
  e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)"""


def test_a_clicker_walks_the_tour_in_large_text_with_no_scrolling(app, visit, english):
    page = visit(app.url("tour"))
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    for number, step in enumerate(STEPS):
        expect(page.get_by_role("heading")).to_have_text(step.title)
        settle(page)
        assert page.evaluate(SMALLEST_TEXT) >= 23.9, step.title
        assert overflow(page) == [0, 0], step.title
        assert not page.locator(".stage, .stage .scroll").evaluate_all(SCROLLS), step.title
        page.keyboard.press(("PageDown", "ArrowRight")[number % 2])
    page.keyboard.press("PageUp")
    expect(page.get_by_role("heading")).to_have_text(STEPS[-2].title)
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading")).to_have_text(STEPS[-3].title)
    page.get_by_role("textbox").fill(own := "We like strong coffee.")
    expect(page.locator(".node.lit text").nth(2)).to_have_text(
        english.translate(own, 3).hypotheses[0].words[-3]
    )
    page.keyboard.press("PageUp")
    expect(page).to_have_url(re.compile(f"step={len(STEPS) - 4}"))
    page.reload()
    expect(page.locator(".across .source")).to_contain_text(["We", "like", "strong", "coffee", "."])
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Explore")).to_be_visible()
