"""What app.py hands to Streamlit: the page, the start-up work, and a gate for every request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import segno
import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util

from nmtviz.ui import access, room, scripts, shared

# Streamlit finds this machine's addresses by contacting outside hosts. The app never does that.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def page() -> None:
    from nmtviz.ui import site

    site.show()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    shared.ENGINE.start()  # it loads the first model while the browser starts
    if access.share_url():
        segno.make(room.follow_url()).terminal(compact=True, border=2)
        print(f"  Phones can open {room.follow_url()}")
        print(f"  To lead them through the tour, open {room.lead_url()}", flush=True)
    yield
    shared.ENGINE.stop()


class Gate:
    """Refuses foreign Host headers and guests' uploads, and serves the scripts and the room."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        hosts = st.get_option("server.allowedHosts") or ["*"]
        self.checked = TrustedHostMiddleware(self._route, hosts, www_redirect=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.checked(scope, receive, send)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, handler = scope["path"] if scope["type"] == "http" else "", self.app
        if "/_stcore/upload_file" in path and access.is_guest_request(Headers(scope=scope)):
            handler = PlainTextResponse("Guests cannot upload.", 403)
        elif path:
            request = Request(scope)
            in_the_room = room.answer(request) if access.share_url() else None
            handler = in_the_room or scripts.answer(request) or handler
        await handler(scope, receive, send)


MIDDLEWARE = [Middleware(Gate)]
