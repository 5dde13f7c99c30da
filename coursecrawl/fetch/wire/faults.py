"""Faults of protocol and certificate, each with its real cause and its remedy."""

import ssl
from pathlib import Path

from coursecrawl.fetch.errors import ConnectionFault, ServerFault

# OpenSSL's X509_V_ERR numbers.
_LACKS_ISSUER, _SELF_SIGNED, _OTHER_NAME = (2, 20, 21), (18, 19), (62, 64)
_OUT_OF_DATE = {9: "is not valid yet", 10: "has expired"}

_USE_HTTP = "If a browser opens it with http://, use that in the rule"
_HANDSHAKES = {
    ("protocol version", "unsupported protocol"): (
        f"offers only a TLS protocol older than 1.2, which browsers refuse too. Ask its owner to update it. {_USE_HTTP}"
    ),
    ("wrong version number", "record layer failure", "packet length too long"): (
        f"does not speak the TLS protocol on this port. {_USE_HTTP}"
    ),
    ("certificate required", "bad certificate"): "asks for a client certificate, which coursecrawl cannot send",
    ("renegotiation",): "has TLS without secure renegotiation, which is read only directly or through an HTTP proxy",
    ("alert", "too small"): (
        f"has no TLS protocol or cipher in common with us. Ask its owner to update the server. {_USE_HTTP}"
    ),
}


class LacksIssuer(ServerFault):
    pass


def breach_of_http(detail: str) -> ServerFault:
    return ServerFault(f"breaks the HTTP protocol ({detail}). Only the site's owner can correct that")


def tls_fault(detail: str) -> ServerFault | ConnectionFault:
    words = next((words for signs, words in _HANDSHAKES.items() if any(sign in detail for sign in signs)), None)
    return ServerFault(words) if words else ConnectionFault("closed the connection during the TLS handshake")


def certificate_fault(error: ssl.SSLCertVerificationError, own_folder: Path) -> ServerFault:
    code, start = error.verify_code, "has a TLS certificate"
    if code in _LACKS_ISSUER:
        return LacksIssuer(
            f"{start} that cannot be verified: its authority is unknown, or the server omits an intermediate "
            f"certificate. Save the authority's or the intermediate certificate in {own_folder}"
        )
    if code in _SELF_SIGNED:
        return ServerFault(
            f"{start} that cannot be verified: it is self-signed, or comes from an unknown authority. "
            f"If you trust that authority, save its certificate in {own_folder}"
        )
    if code in _OUT_OF_DATE:
        return ServerFault(
            f"{start} that {_OUT_OF_DATE[code]}. Check this machine's clock. "
            "If that is right, only the site's owner can correct it"
        )
    if code in _OTHER_NAME:
        return ServerFault(f"{start} for another host name. Use the address that a browser opens without a warning")
    return ServerFault(f"{start} that cannot be verified ({error.verify_message}). Only its owner can correct that")
