"""Editing by mouse, finger and keyboard, and the address, Undo and Back that go with it."""

import re
from xml.etree import ElementTree

from driver import answer, box, saved, settle, tab
from playwright.sync_api import expect

from nmtviz import Edits
from nmtviz.lesson import examples

RED, BLANC = 6, 2  # places in the first example and its translation


def looking_at_red(english):
    best = english.translate(examples.FIRST).hypotheses[0]
    step = best.starts[BLANC]
    edits = Edits(tuple(best.pieces[:step]), look=((step, RED),), whole_word=True)
    return english.translate(examples.FIRST, edits=edits).text


def test_drag_hide_and_swap_then_reload_undo_and_go_back(app, visit, english):
    page, best = visit(app.url(tab="What if")), english.translate(examples.FIRST).text
    settle(page)
    page.locator(f'.across [data-grip="{BLANC}"] .dot').drag_to(
        page.locator(f'.across [data-s="{RED}"]')
    )
    expect(answer(page)).to_have_text(moved := looking_at_red(english))
    expect(page.locator(".across .changed")).to_have_text("rouge")
    expect(page.locator(".before .target")).to_have_text(best)
    settle(page)
    page.locator('.across [data-s="7"]').click()
    expect(page.locator(".choices li")).to_contain_text(
        ["chair is hidden", "Look at red for blanc"]
    )
    settle(page)
    hidden = answer(page).inner_text()
    page.locator('.across [data-t="3"]').click()
    word = page.locator(".menu .bar b").nth(1).inner_text()
    page.locator(".menu .bar").nth(1).click()
    expect(page.locator('.across [data-t="3"]')).to_have_text(word)
    settle(page)
    for name in ("Alignment", "What if"):
        tab(page, name)
        drawing = saved(page, page.get_by_role("button", name=re.compile("Save .* as SVG")).last)
        assert "could not see “chair”" in " ".join(ElementTree.fromstring(drawing).itertext())

    screen = page.locator(".stMain").inner_text()
    page.reload()
    expect(page.locator(".choices li")).to_have_count(4)
    settle(page)
    assert page.locator(".stMain").inner_text() == screen
    page.get_by_role("button", name="Remove", exact=True).last.click()
    expect(answer(page)).to_have_text(hidden)
    settle(page)
    page.get_by_role("button", name="Remove", exact=True).first.click()
    expect(answer(page)).to_have_text(moved)
    settle(page)
    page.go_back()
    expect(answer(page)).to_have_text(hidden)
    page.go_forward()
    expect(answer(page)).to_have_text(moved)
    page.get_by_role("button", name="Undo").click()
    expect(answer(page)).to_have_text(hidden)


def test_by_tap(app, visit, english):
    page = visit(app.url(tab="What if"), phone=True)
    page.locator(f'.down [data-grip="{BLANC}"] .dot').tap()
    expect(page.get_by_text("Now pick the word")).to_be_visible()
    page.locator(f'.down [data-s="{RED}"]').tap()
    expect(answer(page)).to_have_text(looking_at_red(english))
    settle(page)
    page.locator('.down [data-t="1"]').tap()
    expect(page.locator(".menu")).to_be_in_viewport(ratio=1)


def test_by_keyboard(app, visit, english):
    page = visit(app.url(tab="What if"))
    page.locator(f'.across [data-grip="{BLANC}"]').focus()
    for key in ("Enter", *["ArrowRight"] * RED, "Enter"):
        page.keyboard.press(key)
    expect(answer(page)).to_have_text(looking_at_red(english))
    settle(page)
    page.keyboard.press("Enter")  # the focus is still on "red"
    expect(page.locator(".choices")).to_contain_text("Not applied at blanc: red is hidden")
    settle(page)
    page.locator('.across [data-t="1"]').press("Enter")
    expect(page.locator(".menu .bar").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".menu")).to_have_count(0)


def test_your_own_translation_and_a_pin_survive_typing_and_a_reload(app, visit, english):
    page, text = visit(app.url(tab="What if", ask="Your own translation")), examples.FIRST
    page.get_by_role("textbox", name="Your own translation").fill(own := "Le train blanc dort.")
    expect(page.locator(".surprise mark").first).to_have_text("train")
    expect(page.locator(".matrix .ytick").nth(1)).to_have_text("train")
    tab(page, "What if", "Pin and compare")
    page.get_by_role("button", name="Pin it").click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    box(page).fill(edited := text.replace("rabbit", "cow"))
    expect(page).to_have_url(re.compile("text=The.white.cow"))
    page.reload()
    expect(page.locator(".pinned .output")).to_have_text(english.texts([text, edited]))
    expect(page.locator(".pinned .typed mark")).to_have_text(["rabbit", "cow"])
    tab(page, "What if", "Your own translation")
    expect(page.get_by_role("textbox", name="Your own translation")).to_have_value(own)


def test_no_press_of_back_or_forward_is_lost(app, visit, english):
    page, best = visit(app.url(tab="What if")), english.translate(examples.FIRST).text
    settle(page)
    page.locator(f'.across [data-s="{RED}"]').click()
    expect(page).to_have_url(re.compile("hide"))
    hidden = answer(page).inner_text()
    assert hidden != best
    for _ in range(20):
        page.go_back()
        expect(answer(page)).to_have_text(best)
        page.go_forward()
        expect(answer(page)).to_have_text(hidden)
