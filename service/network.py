"""Listening sockets. They are opened before anything slow starts, so a busy port fails at once."""

import ipaddress
import socket

from rolltune.roll.errors import InputError

LOOPBACK = "127.0.0.1"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def listen(host: str, port: int, option: str) -> socket.socket:
    """Open a listening socket. Port 0 takes any free port.

    `option` is the command-line flag that the error suggests if the port cannot be used.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. "
            f"Choose another with {option}."
        ) from error
    # Accepted connections inherit this. Without it, a response's body lags its headers by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def free_port(port: int, option: str) -> int:
    """Check that a loopback port is free, and return it. For 0, return any free port."""
    with listen(LOOPBACK, port, option) as listener:
        return listener.getsockname()[1]


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
