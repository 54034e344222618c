"""`nmtviz app`: starts Streamlit on the bundled app.py."""

import os
import socket
from ipaddress import ip_address

import psutil
from streamlit.web import cli

from nmtviz.errors import UserError
from nmtviz.store.files import BUNDLE
from nmtviz.ui import access

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "bridge")


def launch(options: list[str], share: bool, trust_guests: bool) -> None:
    if trust_guests:
        os.environ[access.TRUST_GUESTS] = "1"
    sharing = []
    if share:
        addresses = [*filter(None, [os.environ.get(access.SHARE_HOST)]), *network_addresses()]
        if not addresses:
            raise UserError(
                "This machine is on no network. Join the room's Wi-Fi, or start a hotspot."
            )
        os.environ[access.SHARE_HOST] = addresses[0]
        hosts = ["localhost", "127.0.0.1", *addresses]
        sharing = ["--server.address=0.0.0.0", *(f"--server.allowedHosts={host}" for host in hosts)]
    cli.main(["run", str(BUNDLE / "app.py"), *sharing, *options], prog_name="streamlit")


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be the room's network first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower(), ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda f: (f[0].startswith(_VIRTUAL), f[1].is_link_local, not f[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]
