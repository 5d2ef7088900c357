"""A loopback web server that misbehaves on demand."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serving(answers):
    """`answers[path]` lists the replies to successive requests; the last repeats. Yields the URL and the paths asked.

    A reply is bytes, a status code, ("cut", bytes) or "stall".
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
            else:
                body = reply[1] if isinstance(reply, tuple) else reply
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if isinstance(reply, tuple) else body)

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
