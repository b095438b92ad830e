"""Serves the sandbox on loopback, to its own page only. It keeps and logs nothing."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from pydantic import ValidationError

from judged.playground.page import Pasted, sandbox_document, sandbox_page

MAX_BYTES = 20_000_000

_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Sandbox:
    def __init__(self, port: int) -> None:
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<the sandbox at {self.url}>"


class _Handler(BaseHTTPRequestHandler):
    server: ThreadingHTTPServer
    timeout = 30

    def do_GET(self) -> None:
        if self.path == "/":
            self._send(HTTPStatus.OK, sandbox_page().encode(), "text/html")
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != "/answers":
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        elif self.headers.get_content_type() != "application/json" or not length.isdecimal():
            self._refuse(HTTPStatus.BAD_REQUEST, "Send JSON, with its length.")
        elif float(length) > MAX_BYTES:
            message = f"The sandbox takes {MAX_BYTES // 10**6} MB at most: use `judged ask` for more."
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        else:
            self._answer(self.rfile.read(int(length)))

    def _answer(self, body: bytes) -> None:
        try:
            pasted = Pasted.model_validate_json(body)
        except ValidationError:
            self._refuse(
                HTTPStatus.BAD_REQUEST, "Send `documents`, a list of texts, and `questions`, a text."
            )
        else:
            self._send(HTTPStatus.OK, json.dumps(sandbox_document(pasted)).encode(), "application/json")

    def parse_request(self) -> bool:
        """Another site may make the browser call here, or point a name of its own at 127.0.0.1."""
        if not super().parse_request():
            return False
        port = "" if self.server.server_port == 80 else f":{self.server.server_port}"
        host = self.headers.get("Host")
        own = (
            host in (f"127.0.0.1{port}", f"localhost{port}")
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )
        if not own:
            self._refuse(HTTPStatus.FORBIDDEN, "The sandbox answers only its own page: type its address in.")
        return own

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send(status, message.encode(), "text/plain")

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
