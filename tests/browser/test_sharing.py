import http.client
import re
import shutil

import psutil
import pytest
import streamlit as st
from driver import answer, box, serving, settle
from playwright.sync_api import expect
from support import TOP

from nmtviz.lesson import examples
from nmtviz.ui import access

pytestmark = pytest.mark.slow


def status(server, method, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, headers=headers)
    return connection.getresponse().status


def listens_on(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return {each.laddr.ip for each in sockets if each.status == "LISTEN"}


def add_own_model(server):
    (server.home / "models").mkdir(exist_ok=True)
    shutil.copy(
        TOP / "tests/fixtures/format-1.safetensors", server.home / "models/private.safetensors"
    )


def assert_guest(server, visit, **options):
    page = visit(server.url("train", model="private"), **options)
    page.keyboard.press("Escape")
    expect(page.locator(".answer .tag").first).to_have_text("French")
    expect(page.get_by_role("link", name="Train")).to_have_count(0)
    expect(page.get_by_role("button", name="Start", exact=True)).to_have_count(0)
    return page


def test_by_default_only_this_machine_gets_in(app, visit):
    assert listens_on(app) == {"127.0.0.1"}
    assert status(app, "GET", "/") == 200
    assert status(app, "GET", "/", Host="other.example") == 400
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
    assert status(app, "GET", "/_stcore/stream", **upgrade) == 101
    assert status(app, "GET", "/_stcore/stream", Host="other.example", **upgrade) in (400, 403)
    add_own_model(app)
    expect(visit(app.url(model="private")).locator(".answer")).to_contain_text("Standard form")


def test_a_request_through_a_proxy_is_a_guests(app, visit):
    add_own_model(app)
    assert_guest(app, visit, extra_http_headers={"X-Forwarded-For": "127.0.0.1"})


def test_shared_it_shows_a_qr_code_and_a_guest_cannot_train(clone, tmp_path, visit):
    with serving(
        ["nmtviz", "app", "--share"], clone, tmp_path, NMTVIZ_SHARE_HOST="hall.test"
    ) as server:
        add_own_model(server)
        assert listens_on(server) == {"0.0.0.0"}
        assert status(server, "GET", "/", Host="hall.test") == 200
        assert status(server, "GET", "/", Host="other.example") == 400
        assert status(server, "PUT", "/_stcore/upload_file/a/b") == 403
        page, other = assert_guest(server, visit), visit(server.url())
        box(page).fill("My secret.")
        expect(answer(page)).to_contain_text("secret")
        expect(box(other)).to_have_value(examples.FIRST)
        page.get_by_role("link", name="Join by phone").click()
        expect(page.get_by_role("img", name=f"http://hall.test:{server.port}/")).to_be_visible()
        assert "▀" in server.log
        assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "headers", "guest"),
    [
        ({}, {}, False),
        ({"server.address": "0.0.0.0"}, {}, True),
        ({"server.address": None}, {}, True),
        ({"server.allowedHosts": []}, {}, True),
        ({"server.allowedHosts": ["localhost", "hall.test"]}, {}, True),
        ({}, {"Forwarded": "for=x"}, True),
        ({}, {"Via": "1.1 proxy"}, True),
        ({}, {"Host": "hall.test"}, True),
    ],
)
def test_who_is_a_guest(monkeypatch, options, headers, guest):
    options = {"server.address": "127.0.0.1", "server.allowedHosts": ["localhost"]} | options
    monkeypatch.setattr(st, "get_option", options.get)
    headers = {"Host": "localhost:8501"} | headers
    assert access.is_guest_request(headers) == guest
    monkeypatch.setenv(access.TRUST_GUESTS, "1")
    assert not access.is_guest_request(headers)


def test_broken_models_are_named_and_a_restart_loses_nothing(clone, tmp_path, visit):
    folder = shutil.copytree(clone, tmp_path / "copy")
    broken = folder / "checkpoints/en-fr-baseline.safetensors"
    broken.write_bytes(broken.read_bytes()[:999_999])
    command = ["streamlit", "run", "app.py"]
    with serving(command, folder, tmp_path) as server:
        page = visit(server.url())
        expect(page.locator(".notice")).to_contain_text(
            "en-fr-baseline.safetensors: it is truncated"
        )
        box(page).fill("Good evening.")
        expect(answer(page)).to_contain_text("soir")
        page.get_by_role("tab", name="Search").click()
        expect(answer(page)).to_contain_text("soir")
        settle(page)
    broken.unlink()
    with serving(command, folder, tmp_path, port=server.port):
        expect(page.locator(".stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        box(page).press_sequentially("!")
        expect(page.locator(".notice")).to_have_count(0)
        expect(page.locator(".guess").first).to_contain_text("soir")
        expect(page).to_have_url(re.compile(r"Good\+evening\.%21&tab=Search"))
        for model in folder.glob("checkpoints/*.safetensors"):
            model.write_bytes(b"")
        page.reload()
        expect(page.locator(".notice")).to_contain_text("No model could be loaded. Cannot load")
        expect(page.get_by_role("link", name="Train a model")).to_be_visible()
