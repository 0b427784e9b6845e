"""Fetching the teacher and the parser, from stand-ins on the loopback interface."""

import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from spacy_vwspr.api import parser_download
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.lang import en
from spacy_vwspr.supervision.teacher import Teacher


@pytest.fixture
def serve():
    """Answers as a server or as a proxy, from a function of the path. Keeps each request's URL."""
    servers = []

    def start(content_of):
        class Handler(BaseHTTPRequestHandler):
            def handle(self):
                if self.rfile.peek(1)[:1] == b"\5":
                    # SOCKS: agree to no password, and to a connection to an IPv4 address.
                    self.rfile.read(self.rfile.read(2)[1])
                    self.wfile.write(b"\5\0")
                    self.rfile.read(10)
                    self.wfile.write(b"\5\0\0\1" + bytes(6))
                super().handle()

            def do_HEAD(self):
                server.asked.append(self.path)
                self.body = content_of(urlsplit(self.path).path)
                self.send_response(404 if self.body is None else 200)
                self.send_header("Content-Length", str(len(self.body or b"")))
                self.send_header("ETag", hashlib.sha256(self.body or b"").hexdigest())
                self.send_header("X-Repo-Commit", en.TEACHER_REVISION)
                self.end_headers()

            def do_GET(self):
                self.do_HEAD()
                self.wfile.write(self.body or b"")

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def encoder(tmp_path):
    folder = tmp_path / "encoder"
    vocab = {word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "good"])}
    BertTokenizer(vocab=vocab).save_pretrained(folder)
    sizes = {"hidden_size": 12, "intermediate_size": 8, "num_hidden_layers": 1}
    BertModel(BertConfig(vocab_size=6, **sizes)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_the_teacher_comes_through_a_proxy_and_then_needs_no_network(
    python, serve, encoder, scheme
):
    files = {path.name: path.read_bytes() for path in encoder.iterdir()}
    files |= {"pytorch_model.bin": b"pickle", "modeling.py": b"code", "onnx/config.json": b"{}"}

    def hub(path):
        if "/tree/" in path:
            tree = [
                {"type": "file", "path": n, "size": len(c), "oid": "0"} for n, c in files.items()
            ]
            return json.dumps(tree).encode()
        if path.startswith("/api/"):
            names = [{"rfilename": name} for name in files]
            return json.dumps(
                {"id": en.TEACHER, "sha": en.TEACHER_REVISION, "siblings": names}
            ).encode()
        return files.get(path.partition(f"/{en.TEACHER_REVISION}/")[2])

    direct, proxy = serve(lambda path: None), serve(hub)
    env = dict.fromkeys(["HTTP_PROXY", "http_proxy"], proxy.url.replace("http", scheme))
    env |= dict.fromkeys(["NO_PROXY", "no_proxy"], "")
    env |= {"HF_ENDPOINT": direct.url, "HF_HOME": str(encoder.parent / "home")}
    # This hub answers at once, whatever patience the machine's own needs.
    env["HF_HUB_ETAG_TIMEOUT"] = "10"
    code = "from spacy_vwspr.supervision.teacher import *; print(Teacher().embed(['good']).shape)"
    assert python("-c", code, **env) == "(1, 12)\n"
    fetched = {url.rpartition("/")[2] for url in proxy.asked if "/resolve/" in url}
    assert fetched == {path.name for path in encoder.iterdir()}
    assert all(en.TEACHER_REVISION in url for url in proxy.asked if en.TEACHER in url)
    proxy.asked.clear()
    assert python("-c", code, **env) == "(1, 12)\n"
    assert [url for url in proxy.asked + direct.asked if en.TEACHER in url] == []


def test_a_teacher_with_pickled_weights_is_refused(encoder):
    torch.save(BertModel.from_pretrained(encoder).state_dict(), encoder / "pytorch_model.bin")
    (encoder / "model.safetensors").unlink()
    with pytest.raises(VwsprError, match="safetensors"):
        Teacher(str(encoder)).load()


def test_the_parser_installs_without_pip(vwspr, serve, tmp_path, monkeypatch):
    wheel, names = io.BytesIO(), ["en_core_web_xs-3.8.0.dist-info/METADATA", "en_core_web_xs/a.py"]
    with zipfile.ZipFile(wheel, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    server = serve(lambda path: wheel.getvalue() if path.endswith("-any.whl") else None)
    monkeypatch.setattr("spacy.about.__download_url__", server.url)
    monkeypatch.setattr(parser_download, "find_spec", lambda name: None)
    monkeypatch.setattr(parser_download, "_from_conda_forge", lambda name: False)
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(tmp_path))
    vwspr("get-parser", "en_core_web_xs")
    assert all((tmp_path / name).is_file() for name in names)
