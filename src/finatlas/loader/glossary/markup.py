"""XML that is safe to read, and XML names for any text."""

import re

from lxml import etree

from finatlas.errors import UnreadableFile

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def parse_xml(name: str, content: bytes) -> etree._Element:
    """Entities defined in the file are expanded, within libxml2's limits; no other file or address is opened."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(name, f"it is not well-formed XML ({error.msg}). Export it again.") from error


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def xml_name(text: str) -> str:
    """A valid id or element name, which `plain_name` turns back. The escapes are those of SQL/XML."""
    return re.sub(r"^[^A-Za-z]|_(?=x)|[^A-Za-z0-9_.-]", lambda match: f"_x{ord(match[0]):04X}_", text)


def plain_name(name: str) -> str:
    return re.sub(r"_x(0?[0-9A-F]{4}|1[0-9A-F]{4})_", lambda match: chr(int(match[1], 16)), name)
