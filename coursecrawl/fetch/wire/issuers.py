"""Fetching the intermediate certificates that a server leaves out, from the address in its own (RFC 5280, 4.2.2.1)."""

from collections.abc import Awaitable, Callable

from cryptography import x509
from cryptography.x509.oid import AuthorityInformationAccessOID

from coursecrawl.fetch.wire.trust import TrustStore, read_certificates

MAX_FETCHES = 4
MAX_IN_ONE_FILE = 8
_CA_ISSUERS = AuthorityInformationAccessOID.CA_ISSUERS


async def complete_chain(own: bytes, trust: TrustStore, fetch: Callable[[str], Awaitable[bytes]]) -> None:
    chain = read_certificates(own)
    for _ in range(MAX_FETCHES):
        subjects = {each.subject for each in chain}
        urls = (url for each in chain if each.issuer not in subjects for url in _issuer_urls(each))
        if (url := next(urls, None)) is None or not (issuers := read_certificates(await fetch(url))):
            return
        chain += issuers[:MAX_IN_ONE_FILE]
        # From the top down, since each needs its own issuer to be known.
        if [each for each in reversed(chain[1:]) if trust.link(each)]:
            return


def _issuer_urls(certificate: x509.Certificate) -> list[str]:
    try:
        places = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except x509.ExtensionNotFound:
        return []
    urls = (each.access_location.value for each in places if each.access_method == _CA_ISSUERS)
    return [url for url in urls if isinstance(url, str) and url.startswith("http://")]
