"""A reverse proxy on loopback, with a password and a certificate from a private CA."""

import ssl
import subprocess
import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.product import HTTP


def _certify(folder, name, *options):
    key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"
    files = "-keyout", f"{name}.key", "-out", f"{name}.pem", "-subj", f"/CN={name}"
    command = ["openssl", "req", "-x509", *key, *files, *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


@contextmanager
def in_front_of(upstream, login, folder):
    """Yield the proxy's HOST:PORT. `login` is NAME:PASSWORD, and the CA's file is folder/ca.pem."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content = 401, b"Log in."
            if self.headers["Authorization"] == f"Basic {b64encode(login.encode()).decode()}":
                kind = {"Content-Type": self.headers.get("Content-Type", "text/plain")}
                answer = HTTP.request(
                    self.command, upstream + self.path, content=body, headers=kind
                )
                status, content = answer.status_code, answer.content
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = forward

    _certify(folder, "ca", "-addext", "keyUsage=keyCertSign")
    leaf = "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"
    _certify(folder, "server", "-CA", "ca.pem", "-CAkey", "ca.key", *leaf)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem", folder / "server.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
