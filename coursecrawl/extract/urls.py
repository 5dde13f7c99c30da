"""Web addresses, resolved and shown as a browser does."""

import re
from urllib.parse import quote, unquote_to_bytes

from ada_url import idna_to_unicode, join_url

MAX_URL_LENGTH = 4_000

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_USER_INFO = re.compile(r"^(https?://)[^/]*@")
_UTF8_ESCAPES = re.compile(r"(?:%[89A-Fa-f][0-9A-Fa-f])+")
_DOUBLE_BYTE_ESCAPES = re.compile(r"(?:%[89A-Fa-f][0-9A-Fa-f](?:%[0-9A-Fa-f]{2}|[^%]))+")
_PUNYCODE = re.compile(r"(?<=[/.])xn--[a-z0-9-]+(?=[./:])")
# Browsers and w3lib read pages with these labels as the superset; and they send UTF-16 pages' queries as UTF-8.
_QUERY_ENCODINGS = {"gbk": "gb18030", "gb2312": "gb18030", "utf-16-le": "utf-8", "utf-16-be": "utf-8"}


def resolve(href: str, base: str, encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL that a link leads to. Its query is encoded as its page is, its path as UTF-8."""
    if encoding != "utf-8" and "?" in href and not href.isascii():
        href = _with_encoded_query(href, _QUERY_ENCODINGS.get(encoding, encoding))
    try:
        url: str = join_url(base, href)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or len(url) > MAX_URL_LENGTH:
        return None
    return _USER_INFO.sub(r"\1", url) if "@" in url else url


def _with_encoded_query(href: str, encoding: str) -> str:
    before, hash_sign, fragment = href.partition("#")
    path, question_mark, query = before.partition("?")
    query = _NOT_ASCII.sub(lambda run: quote(run[0], encoding=encoding, errors="xmlcharrefreplace"), query)
    return path + question_mark + query + hash_sign + fragment


def as_shown(url: str, legacy_encoding: str = "gb18030") -> str:
    """The URL with its non-ASCII text spelled out, as an address bar shows it."""
    if "xn--" in url:
        url = _PUNYCODE.sub(lambda label: idna_to_unicode(label[0]), url)
    if "%" not in url:
        return url
    path, question_mark, query = url.partition("?")
    return _unescaped(path, legacy_encoding) + question_mark + _unescaped(query, legacy_encoding)


def _unescaped(text: str, legacy_encoding: str) -> str:
    for escapes, encoding in ((_UTF8_ESCAPES, "utf-8"), (_DOUBLE_BYTE_ESCAPES, legacy_encoding)):
        try:
            return escapes.sub(lambda run, encoding=encoding: unquote_to_bytes(run[0]).decode(encoding), text)  # type: ignore[misc]
        except UnicodeDecodeError:
            continue
    return text


def host_of(url: str) -> str:
    """The host, with its port if that is not the usual one, of a URL that `resolve` gave."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    """The scheme and host, with no slash after them."""
    return "/".join(url.split("/", 3)[:3])
