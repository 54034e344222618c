import numpy as np
from driver import answer, box, drawn_weights, settle
from playwright.sync_api import expect
from support import wait_for

from nmtviz.corpus import tasks
from nmtviz.store.container import read_card


def test_dates_are_learned_before_our_eyes(app, visit):
    page, typist = visit(app.url("train")), visit(app.url())
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".matrix .ytick").first).to_be_visible(timeout=60_000)
    early = np.max(drawn_weights(page), 1).mean()
    expect(page.get_by_text("Training on the")).to_contain_text("left")
    box(typist).fill("Thank you.")
    expect(answer(typist)).to_contain_text("erci")
    page.reload()
    page.get_by_role("button", name="Try dates-1-attention").wait_for(timeout=200_000)
    settle(page)
    assert np.max(drawn_weights(page), 1).mean() > max(0.7, early)
    expect(page.locator(".legendtext")).to_have_text(["With attention", "Without attention"] * 2)
    page.get_by_role("slider", name="Training time").fill("0")
    card, _ = read_card(app.home / "models/dates-1-attention.safetensors")
    untrained = card.history[0]["probes"][0]["alignment"]
    assert np.ptp(untrained, 0).max() < 0.2  # every word looks in much the same place
    wait_for(lambda: drawn_weights(page) == untrained, 10)
    page.get_by_role("button", name="Try dates-1-attention").click()
    box(page).fill("14 July 1989")
    expect(answer(page)).to_have_text("1989-07-14")
    page.get_by_role("tab", name="Compare").click()
    expect(page.locator(".card .output")).to_have_count(2)


def test_training_on_an_upload_with_another_architecture_and_stopping(app, visit):
    page = visit(app.url("train"))
    page.get_by_text("your own corpus").click()

    def upload(name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode("utf-16")}
        page.locator("input[type=file]").set_input_files(file)

    upload("one.csv", "Only one column\n" * 30)
    expect(page.locator(".notice")).to_contain_text("one column")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    page.get_by_role("button", name="Remove one.csv").click()
    pairs = tasks.generate("summary", 400)
    upload(
        "My *gists*.csv", "Summary;Sentence\r\n;\r\n" + "".join(f"{t};{s}\r\n" for s, t in pairs)
    )
    expect(page.locator(".notice")).to_contain_text("400 pairs, from columns 1 and 2. Skipped 1")
    page.get_by_role("button", name="Swap").click()
    expect(page.locator(".notice")).to_contain_text("columns 2 and 1")
    expect(page.locator(".preview td").first).to_have_text(pairs[0][0])
    page.get_by_text("Long", exact=True).click()
    page.get_by_role("button", name="Architecture").click()
    page.get_by_role("combobox", name="Cell").first.click()
    page.get_by_role("option", name="LSTM").click()
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Training on the")).to_be_visible(timeout=90_000)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The models so far are kept")).to_be_visible(timeout=90_000)
    card, config = read_card(app.home / "models/my-gists-1-attention.safetensors")
    assert (config.cell, card.languages) == ("lstm", ["Sentence", "Summary"])
    assert card.tokens > 0
    assert not (app.home / "run/corpus").exists()
