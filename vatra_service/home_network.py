from ipaddress import IPv4Address

import ifaddr

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "tun", "utun", "wg", "tailscale")


def address(preferred: str | None = None) -> str | None:
    """Where phones in the same room most likely reach this machine: `preferred`, if that is one of its addresses."""
    adapters = list(ifaddr.get_adapters())
    if any(each.ip == preferred for adapter in adapters for each in adapter.ips):
        return preferred
    candidates = [
        IPv4Address(each.ip)
        for adapter in adapters
        if not adapter.name.startswith(_VIRTUAL)
        for each in adapter.ips
        if each.is_IPv4
    ]
    usable = [str(ip) for ip in candidates if ip.is_private and not (ip.is_loopback or ip.is_link_local)]
    return min(usable, key=lambda ip: not ip.startswith("192.168."), default=None)  # what home routers hand out
