"""EDGAR full submissions: a header, then the main document and its exhibits."""

import re
from dataclasses import replace

from finatlas.loader.reading.blocks import PAGE_BREAK, Block, Content
from finatlas.loader.reading.html import read_html
from finatlas.loader.reading.plain_text import read_plain_text
from finatlas.loader.record import Profile

# Pictures, archives, and the XBRL data with the pages that EDGAR renders from it.
_NO_TEXT = re.compile(r"GRAPHIC|ZIP|EXCEL|PDF|XML|JSON|EX-10[01]\b.*|EX-27\b.*|EX-FILING FEES", re.IGNORECASE)
_BINARY = re.compile(r"\s*(?:<PDF>|<XML>|begin [0-7]{3} )")
_HTML = re.compile(r"<(?:html|body|div|p|font)[\s>]", re.IGNORECASE)
_PAGE = re.compile(r"<PAGE>[^\n]*", re.IGNORECASE)
_TEXT_TAGS = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|F[0-9]+|R|LEGEND)>", re.IGNORECASE)
_BANK_INDUSTRIES = range(6011, 6100)  # the SIC codes of depository institutions
_PERIODIC = re.compile("10-?[KQ]|[24]0-F|11-K")


def read_submission(text: str) -> Content:
    header, *documents = text.replace("\r\n", "\n").replace("\r", "\n").split("<DOCUMENT>")
    stated, blocks = Profile(), []
    for number, document in enumerate(documents):
        about, _, body = document.partition("<TEXT>")
        if _NO_TEXT.fullmatch(_field(about, "<TYPE>") or "") or _BINARY.match(body):
            continue
        content = _read_document(body.partition("</TEXT>")[0])
        if number == 0:
            stated = content.stated
        elif content.blocks and (label := _field(about, "<TYPE>")):
            blocks.append(Block(label.replace("EX-", "Exhibit "), "heading"))
        blocks += content.blocks
    whole = documents and "</TEXT>" in documents[-1]
    warnings = [] if whole else ["The submission ends in the middle of a document. Download it again to get the rest."]
    return Content(blocks, _header_profile(header) or stated, warnings)


def _read_document(body: str) -> Content:
    if _HTML.search(body, 0, 20_000):
        return read_html(body)
    # A line that starts with a dash is escaped as "- -" in a privacy-enhanced message.
    text = _TEXT_TAGS.sub("", _PAGE.sub(PAGE_BREAK, body)).replace("\n- -", "\n-")
    return Content([Block(block.text.replace(PAGE_BREAK, ""), block.kind) for block in read_plain_text(text)])


def _field(header: str, *labels: str) -> str | None:
    found = re.search(rf"(?:{'|'.join(labels)})[ \t]*(\S[^\n]*)", header)
    return found[1].strip() if found else None


def _header_profile(header: str) -> Profile | None:
    # A securitisation is filed by its depositor on behalf of the trust, which the header lists after it.
    party = re.search("SERIAL[ -]COMPANY", header) or re.search("FILER[:>]|SUBJECT[ -]COMPANY|ISSUER[:>]", header)
    filer = header[party.start() :] if party else header
    company = _field(filer, "COMPANY CONFORMED NAME:", "<CONFORMED-NAME>")
    if company is None:
        return None
    form = _field(header, "CONFORMED SUBMISSION TYPE:", "<TYPE>", "FORM TYPE:")
    period = _field(header, "CONFORMED PERIOD OF REPORT:", "<PERIOD>") if _PERIODIC.match(form or "") else None
    year = re.match("[0-9]{4}", period or _field(header, "FILED AS OF DATE:", "<FILING-DATE>") or "")
    cik = _field(filer, "CENTRAL INDEX KEY:", "<CIK>")
    profile = Profile(
        company=re.sub(r"\s*[/\\][A-Z]{2,3}[/\\]?$", "", company),  # "/DE/" is the state of incorporation
        year=int(year[0]) if year else None,
        cik=cik.zfill(10) if cik else None,
        form=form,
    )
    industry = re.search("[0-9]{4}", _field(filer, "STANDARD INDUSTRIAL CLASSIFICATION:", "<ASSIGNED-SIC>") or "")
    if industry is None:
        return profile
    code = int(industry[0])
    # Finance services (6199) and holding companies (6712) may or may not be banks; their text decides.
    undecided = code in (6199, 6712)
    return profile if undecided else replace(profile, sector="bank" if code in _BANK_INDUSTRIES else "other")
