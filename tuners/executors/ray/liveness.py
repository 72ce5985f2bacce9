"""Finding workers that no longer answer, on any node: stopped ones, or frozen, or cut off.

A worker's RPC server greets each new connection from a thread that never runs Python. So a worker
that is starting, or deep in a long call that holds the GIL, still answers.
"""

import socket
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

PROBE_EVERY_S = 1.0
# Silence is counted in probes, so a driver that was itself held up blames no worker for that.
SUSPECT_AFTER, LOST_AFTER = 4, 15

Address = tuple[str, int]


@dataclass
class _Probe:
    address: Address
    connection: socket.socket | None = None
    unanswered: int = 0

    def repeat(self) -> None:
        """Look for an answer on the open connection, and open another if there was one."""
        try:
            if self.connection:
                self.connection.recv(1024)
        except BlockingIOError:
            self.unanswered += 1
            self._provoke()
            return
        except OSError:
            pass  # A worker that refuses or hangs up has died, which Ray reports.
        self.close()
        self.unanswered = 0
        with suppress(OSError):
            self.connection = socket.socket(
                socket.AF_INET6 if ":" in self.address[0] else socket.AF_INET
            )
            self.connection.setblocking(False)
            self.connection.connect_ex(self.address)

    def _provoke(self) -> None:
        """With TLS a server sends no greeting, but it does hang up when its client does."""
        assert self.connection
        with suppress(OSError):
            # This raises while the connection is still being made, which must not be cut short.
            self.connection.getpeername()
            self.connection.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None


class Liveness:
    """Probes workers, by id. `address_of` gives None for one that has no process yet."""

    def __init__(self, address_of: Callable[[str], Address | None]) -> None:
        self._address_of = address_of
        self._probes: dict[str, _Probe] = {}

    def probe(self, workers: Collection[str]) -> None:
        """Call this every `PROBE_EVERY_S` seconds, with all of the workers."""
        for gone in self._probes.keys() - set(workers):
            self._probes.pop(gone).close()
        for worker in workers:
            if worker not in self._probes and (address := self._address_of(worker)):
                self._probes[worker] = _Probe(address)
        for probe in self._probes.values():
            probe.repeat()

    def silent(self, probes: int) -> dict[str, str]:
        """The host of each worker that has left at least this many probes unanswered."""
        return {w: p.address[0] for w, p in self._probes.items() if p.unanswered >= probes}

    def close(self) -> None:
        self.probe(())
