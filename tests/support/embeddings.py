"""An `/embeddings` endpoint on loopback. Its vectors are sums of a random one for each word."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

SYNONYMS = {"kitty": "cat", "kitties": "cats"}  # What keywords alone could not know.


class ScriptedEmbedder(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.dimensions, self.failure, self.requests = 64, None, []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def vector(self, model, text):
        words = [SYNONYMS.get(word, word) for word in re.findall(r"\w+", text.lower())] or [""]
        seeds = (zlib.crc32(f"{model} {word}".encode()) for word in words)
        return sum(np.random.default_rng(seed).normal(size=self.dimensions) for seed in seeds).tolist()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        rows = [
            {"index": index, "embedding": self.server.vector(body["model"], text)}
            for index, text in enumerate(body["input"])
        ]
        status, answer = self.server.failure or (200, json.dumps({"data": rows[::-1]}))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass
