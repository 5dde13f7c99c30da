"""The certificates that are trusted: Mozilla's, the system's, and the operator's own."""

import os
import re
import ssl
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import certifi
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from coursecrawl.errors import UserError

MAX_FILE_BYTES = 1_000_000
_OP_LEGACY_SERVER_CONNECT = 0x4  # Python names it from 3.12.
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


class TrustStore:
    def __init__(self, own_folder: Path, verifies: bool) -> None:
        self.own_folder = own_folder
        self.verifies = verifies
        self._linked: list[bytes] = []
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def file(self) -> bytes:
        """libcurl parses a file once, but certificates in memory for each connection."""
        self._scratch = tempfile.TemporaryDirectory(prefix="coursecrawl-")
        path = Path(self._scratch.name, "trusted.pem")
        path.write_bytes(b"\n".join(self._trusted))
        return os.fsencode(path)

    @cached_property
    def context(self) -> ssl.SSLContext:
        if not self.verifies:
            return self.blind_context
        context = _like_a_browser()
        context.load_verify_locations(self.file)
        return context

    @cached_property
    def blind_context(self) -> ssl.SSLContext:
        context = _like_a_browser()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context

    def link(self, certificate: x509.Certificate) -> bool:
        """Keep an intermediate certificate if a known one has signed it, and say so.

        It does not become a root: the context refuses partial chains, and so still checks the whole chain.
        """
        pem = certificate.public_bytes(Encoding.PEM)
        if pem not in self._linked and certificate.issuer != certificate.subject and self._knows_issuer(certificate):
            self._linked.append(pem)
            self.context.load_verify_locations(cadata=pem.decode())
        return pem in self._linked

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()

    def _knows_issuer(self, certificate: x509.Certificate) -> bool:
        for known in (*self._linked, *self._trusted):
            # Some old roots break today's rules of form, and most are simply not the issuer.
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                certificate.verify_directly_issued_by(x509.load_pem_x509_certificate(known))
                return True
        return False

    @cached_property
    def _trusted(self) -> list[bytes]:
        own = (each.public_bytes(Encoding.PEM).strip() for each in own_certificates(self.own_folder))
        return list(dict.fromkeys([*_PEM.findall(Path(certifi.where()).read_bytes()), *_of_the_system(), *own]))


def own_certificates(folder: Path) -> list[x509.Certificate]:
    files = (file for file in folder.glob("[!.~]*") if file.name.lower() not in ("desktop.ini", "thumbs.db"))
    return [certificate for file in sorted(files) for certificate in _certificates_in(file)]


def read_certificates(content: bytes) -> list[x509.Certificate]:
    """From PEM, DER or PKCS #7, which are the forms in which authorities publish them and systems export them."""
    for load in (
        x509.load_pem_x509_certificates,
        lambda der: [x509.load_der_x509_certificate(der)],
        pkcs7.load_der_pkcs7_certificates,
        pkcs7.load_pem_pkcs7_certificates,
    ):
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return load(content)
    return []


def _like_a_browser() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.options |= _OP_LEGACY_SERVER_CONNECT
    context.set_ciphers("DEFAULT:@SECLEVEL=1")
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.hostname_checks_common_name = False
    return context


def _certificates_in(file: Path) -> list[x509.Certificate]:
    try:
        with file.open("rb") as stream:
            certificates = read_certificates(stream.read(MAX_FILE_BYTES))
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    if not certificates:
        raise UserError(f"{file} holds no certificate. Export it again as PEM, DER or P7B, or remove the file.")
    return certificates


def _of_the_system() -> Iterator[bytes]:
    """libcurl itself asks the keychain of macOS."""
    if sys.platform == "win32":
        for der, encoding, uses in ssl.enum_certificates("ROOT"):
            if encoding == "x509_asn" and (uses is True or ssl.Purpose.SERVER_AUTH.oid in uses):
                yield ssl.DER_cert_to_PEM_cert(der).strip().encode()
    paths = ssl.get_default_verify_paths()
    files = [Path(paths.cafile)] if paths.cafile else []
    for file in files + (sorted(Path(paths.capath).glob("*.[0-9]")) if paths.capath else []):
        with suppress(OSError):
            yield from _PEM.findall(file.read_bytes())
