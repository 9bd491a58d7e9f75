"""Downloads, from a Maven repository that the test serves on loopback."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from finatlas.errors import DatabaseError
from finatlas.graph import jars

CONTENT = b"the jar's bytes"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The one jar that the lock asks for, as the repository holds it."""
    file = tmp_path / "repository/org/example/thing/1.0/thing-1.0.jar"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    (tmp_path / "jars.lock").write_text(f"org.example:thing:1.0::{hashlib.sha256(CONTENT).hexdigest()}\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(jars, "LOCK", tmp_path / "jars.lock")
        monkeypatch.setenv("FINATLAS_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("FINATLAS_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield file
        server.shutdown()


def test_a_download_is_announced_kept_and_fetched_again_if_damaged(published, caplog):
    caplog.set_level("INFO", "finatlas")
    (kept,) = jars.fetch_jars().rglob("*.jar")
    assert "Downloading Neo4j" in caplog.text
    kept.write_bytes(b"damaged")
    jars.fetch_jars()
    published.unlink()
    jars.fetch_jars()  # a filled cache asks for nothing
    assert kept.read_bytes() == CONTENT


def test_a_corrupt_download_is_discarded(published):
    published.write_bytes(b"something else")
    with pytest.raises(DatabaseError, match=r"corrupt.*run the command again"):
        jars.fetch_jars()
    assert not list(jars.jar_folder().rglob("*.jar"))


def test_a_failed_download_names_the_jar_and_the_next_step(published):
    published.unlink()
    with pytest.raises(DatabaseError, match=r"Could not download org\.example-thing-1\.0\.jar.*run the command again"):
        jars.fetch_jars()
