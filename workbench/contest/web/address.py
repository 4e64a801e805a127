"""The address that phones can reach, read from the interfaces. No packet is sent to find it."""

import re
from ipaddress import IPv4Address

import ifaddr

LOOPBACK = "127.0.0.1"
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|tun|utun|tap|wg|zt|tailscale|lxc|lxd|cni|ppp)"
    r"|virtual|vmware|vpn|wireguard|wintun",
    re.I,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless", re.I)


def lan_addresses() -> list[str]:
    """The likeliest first: a real interface before a VPN's or a container's, and Wi-Fi first."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not (address.is_loopback or address.is_link_local or address.is_unspecified):
                found.append((bool(_VIRTUAL.search(name)), not _WIRELESS.search(name), address))
    return list(dict.fromkeys(str(address) for *_, address in sorted(found)))
