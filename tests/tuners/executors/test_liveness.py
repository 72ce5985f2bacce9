import socket

from rolltune.tuners.executors.ray.liveness import Liveness


def test_a_server_that_sends_no_greeting_is_silent_only_until_it_hangs_up():
    with socket.create_server(("127.0.0.1", 0)) as server:
        liveness = Liveness(lambda _worker: server.getsockname())
        for _ in range(4):
            liveness.probe(["worker"])
        assert liveness.silent(3) == {"worker": "127.0.0.1"}
        # As a server with TLS does: it reads first.
        with server.accept()[0] as connection:
            connection.settimeout(30)
            assert connection.recv(1) == b""
        liveness.probe(["worker"])
        assert liveness.silent(1) == {}
        liveness.close()
