import zipfile

from finatlas.errors import UnreadableFile
from finatlas.loader.reading.sources import Source, find_sources


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_folders_and_archives_give_each_document_once(tmp_path, caplog):
    for name in ["b.TXT", "2024/a.pdf", ".git/c.txt", "~$lock.docx", "Thumbs.db", "logo.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    write_zip(tmp_path / "c.zip", {"reports/año.xhtml": "inside", "__MACOSX/._año.xhtml": "", "schema.xsd": ""})
    sources = list(find_sources([tmp_path, tmp_path / "2024" / ".." / "b.TXT"]))
    assert [source.name for source in sources] == ["b.TXT", "año.xhtml", "a.pdf"]
    assert sources[1].origin == (tmp_path.resolve() / "c.zip/reports/año.xhtml").as_posix()
    assert sources[1].read() == b"inside"
    assert "logo.png" in caplog.text
    assert "Thumbs" not in caplog.text


def test_what_cannot_be_read_is_an_error_beside_the_rest(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "logo.png").write_bytes(b"")
    (tmp_path / "cut.zip").write_bytes(write_zip(tmp_path / "whole.zip", {"a.txt": "text"}).read_bytes()[:40])
    write_zip(tmp_path / "odd.zip", {"huge.txt": "0" * 11_000_000, "inner.zip": ""})
    names = ["missing.pdf", "empty", "logo.png", "cut.zip", "odd.zip", "whole.zip"]
    *errors, source = find_sources(tmp_path / name for name in names)
    causes = ["no such file", "no documents", ".png files", "not a whole ZIP", "200 times", "inside an archive"]
    for error, cause in zip(errors, causes, strict=True):
        assert isinstance(error, UnreadableFile)
        assert cause in error.cause
    assert isinstance(source, Source)


def test_an_encrypted_member_asks_for_its_password(tmp_path):
    path = write_zip(tmp_path / "locked.zip", {"a.txt": "text"})
    content = bytearray(path.read_bytes())
    content[content.index(b"PK\x01\x02") + 8] |= 1
    path.write_bytes(content)
    [error] = find_sources([path])
    assert str(error).startswith("locked.zip/a.txt: it is encrypted")
