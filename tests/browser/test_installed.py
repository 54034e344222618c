"""The `nmtviz` command, run outside the checkout. CI also points this at fresh installs."""

import os
import subprocess
import sys

from driver import answer, serving
from playwright.sync_api import expect
from test_sharing import listens_on, status


def test_the_command_has_the_models_the_theme_and_the_safe_defaults(tmp_path, visit, english):
    program = os.environ.get(
        "NMTVIZ_INSTALLED", os.path.join(os.path.dirname(sys.executable), "nmtviz")
    )
    expected = english.translate("The door is red.").text
    printed = subprocess.check_output([program, "translate", "The door is red."], cwd=tmp_path)
    assert printed.decode().strip() == expected
    with serving([program, "app"], tmp_path, tmp_path) as server:
        page = visit(server.url(text="The door is red."))
        expect(answer(page)).to_have_text(expected)
        expect(page.locator(".matrix .ytick").first).to_be_visible()
        expect(page.get_by_role("tab", name="Alignment")).to_have_css("color", "rgb(59, 66, 82)")
        assert listens_on(server) == {"127.0.0.1"}
        assert status(server, "GET", "/", Host="other.example") == 400
