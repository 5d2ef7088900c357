"""A loopback web server that misbehaves on demand."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from goodsim.data.spec import Source

BODY = b"1 1:0.5 2:1\n-1 1:2 2:3\n1 1:4 2:5\n"


def pinned(url):
    return Source(url=f"{url}/toy", sha256=hashlib.sha256(BODY).hexdigest())


@contextmanager
def serving(answers):
    """`answers[path]` lists the replies to successive requests; the last repeats. Yields the URL and the paths asked.

    A reply is bytes, a status code, ("cut", bytes), "stall", or (status code, headers, bytes).
    """
    asked, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            replies = answers.get(self.path, [404])
            reply = replies[min(asked.count(self.path), len(replies) - 1)]
            asked.append(self.path)
            if reply == "stall":
                finished.wait(60)
            elif isinstance(reply, int):
                self.send_error(reply)
            elif isinstance(reply, bytes):
                self.answer(200, {}, reply)
            elif reply[0] == "cut":
                self.answer(200, {"Content-Length": len(reply[1])}, reply[1][: len(reply[1]) // 2])
            else:
                self.answer(*reply)

        def answer(self, status, headers, body):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", asked
    finally:
        finished.set()
        server.shutdown()
        server.server_close()
