"""TLS as school servers set it up. Each set-up is a function of an Authority that returns a way to encrypt a socket."""

import datetime
import ipaddress
import ssl
import warnings
from functools import cache
from itertools import count

import tlslite
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID, NameOID
from odd_answers import answer

PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
_serials = count(1)


@cache
def rsa_key(bits=2048):
    return rsa.generate_private_key(65537, bits)


class Certificate:
    def __init__(self, name, issuer=None, is_authority=False, days=(-1, 30), issuer_at=None, key=None, has_names=True):
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
        start, end = (datetime.datetime.now(datetime.UTC) + datetime.timedelta(each) for each in days)
        builder = x509.CertificateBuilder(
            (issuer or self).name, self.name, self.key.public_key(), next(_serials), start, end
        )
        builder = builder.add_extension(x509.BasicConstraints(is_authority, None), True)
        if has_names and not is_authority:
            own = x509.IPAddress(ipaddress.ip_address(name)) if name[0].isdigit() else x509.DNSName(name)
            builder = builder.add_extension(x509.SubjectAlternativeName([own]), False)
        if issuer_at:
            where = x509.AccessDescription(
                AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_at)
            )
            builder = builder.add_extension(x509.AuthorityInformationAccess([where]), False)
        self.x509 = builder.sign((issuer or self).key, hashes.SHA256())
        self.pem, self.der = self.x509.public_bytes(PEM), self.x509.public_bytes(DER)
        self.key_pem = self.key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


class Authority:
    """A root, an intermediate, and a plain server on which issuers' certificates are published."""

    def __init__(self, folder, repository):
        self._folder, self._repository = folder, repository
        self.root = Certificate("School Root", is_authority=True)
        self.middle = self.intermediate(self.root)

    def intermediate(self, issuer, **options):
        return Certificate(f"Intermediate {next(_serials)}", issuer, is_authority=True, **options)

    def leaf(self, name="127.0.0.1", issuer=None, **options):
        return Certificate(name, issuer or self.root, **options)

    def publish(self, content):
        path = f"/{next(_serials)}.crt"
        self._repository.pages[path] = answer(content, kind=b"Content-Type: application/pkix-cert")
        return self._repository.url + path

    def serving(self, leaf, *chain, version=None, ciphers="DEFAULT"):
        context, file = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self._folder / f"{next(_serials)}.pem"
        context.set_ciphers(f"{ciphers}:@SECLEVEL=0")
        file.write_bytes(b"".join([leaf.key_pem, leaf.pem, *(each.pem for each in chain)]))
        context.load_cert_chain(file)
        if version:
            with warnings.catch_warnings(action="ignore"):
                context.minimum_version = context.maximum_version = version
        return lambda plain: context.wrap_socket(plain, server_side=True)


class _WithoutSecureRenegotiation(tlslite.TLSConnection):
    """OpenSSL cannot be made to leave the extension out."""

    def _sendMsg(self, message, *arguments, **options):
        if isinstance(message, tlslite.messages.ServerHello):
            message.extensions = [each for each in message.extensions if each.extType != 0xFF01] or None
        return super()._sendMsg(message, *arguments, **options)


def without_secure_renegotiation(authority, **options):
    leaf, settings, chain = (
        authority.leaf(key=rsa_key(), **options),
        tlslite.HandshakeSettings(),
        tlslite.X509CertChain(),
    )
    settings.maxVersion = (3, 3)
    chain.parsePemList(leaf.pem.decode())
    key = tlslite.parsePEMKey(leaf.key_pem.decode(), private=True)

    def secure(plain):
        connection = _WithoutSecureRenegotiation(plain)
        connection.handshakeServer(certChain=chain, privateKey=key, settings=settings)
        return connection

    return secure


def _lacking(authority, issuer, published):
    return authority.serving(authority.leaf(issuer=issuer, issuer_at=published and authority.publish(published)))


def _lacking_one(form):
    return lambda a: _lacking(a, middle := a.intermediate(a.root), form(middle))


def _as_pkcs7(certificate):
    return pkcs7.serialize_certificates([certificate.x509], DER)


def _lacking_two(authority):
    upper = authority.intermediate(authority.root)
    lower = authority.intermediate(upper, issuer_at=authority.publish(upper.der))
    return _lacking(authority, lower, lower.der)


def _pointing_to_own_root(authority):
    stranger = Certificate("Stranger", is_authority=True)
    return _lacking(authority, stranger, stranger.der)


def _pointing_to_strangers_intermediate(authority):
    middle = authority.intermediate(Certificate("Stranger", is_authority=True))
    return _lacking(authority, middle, middle.der)


V = ssl.TLSVersion
ODD_TLS = {
    "tls-1.3": lambda a: a.serving(a.leaf(), version=V.TLSv1_3),
    "tls-1.2": lambda a: a.serving(a.leaf(), version=V.TLSv1_2),
    "tls-1.1": lambda a: a.serving(a.leaf(), version=V.TLSv1_1),
    "tls-1.0": lambda a: a.serving(a.leaf(), version=V.TLSv1),
    "no-secure-renegotiation": without_secure_renegotiation,
    "no-secure-renegotiation-nor-intermediate": lambda a: without_secure_renegotiation(a, issuer=(middle := a.intermediate(a.root)), issuer_at=a.publish(middle.der)),
    "no-secure-renegotiation-and-expired": lambda a: without_secure_renegotiation(a, days=(-9, -1)),
    "rsa-key-exchange": lambda a: a.serving(a.leaf(key=rsa_key()), version=V.TLSv1_2, ciphers="AES128-SHA"),
    "short-rsa-key": lambda a: a.serving(a.leaf(key=rsa_key(1024)), version=V.TLSv1_2),
    "no-common-cipher": lambda a: a.serving(a.leaf(key=rsa_key()), version=V.TLSv1_2, ciphers="CAMELLIA128-SHA"),
    "whole-chain": lambda a: a.serving(a.leaf(issuer=a.middle), a.middle),
    "chain-out-of-order": lambda a: a.serving(a.leaf(issuer=a.middle), a.root, a.intermediate(a.root), a.middle),
    "intermediate-published": _lacking_one(lambda middle: middle.der),
    "intermediate-published-as-pem": _lacking_one(lambda middle: middle.pem),
    "intermediate-published-as-pkcs7": _lacking_one(_as_pkcs7),
    "two-intermediates-published": _lacking_two,
    "intermediate-nowhere": _lacking_one(lambda middle: None),
    "intermediate-is-a-web-page": _lacking_one(lambda middle: b"<html>404"),
    "own-root-published": _pointing_to_own_root,
    "strangers-intermediate-published": _pointing_to_strangers_intermediate,
    "expired": lambda a: a.serving(a.leaf(days=(-30, -1))),
    "not-yet-valid": lambda a: a.serving(a.leaf(days=(2, 30))),
    "other-name": lambda a: a.serving(a.leaf("kejian.example")),
    "only-a-common-name": lambda a: a.serving(a.leaf(has_names=False)),
    "self-signed": lambda a: a.serving(Certificate("127.0.0.1")),
    "unknown-root": lambda a: a.serving(a.leaf(issuer=(root := Certificate("Other", is_authority=True))), root),
    "plain-http": lambda a: lambda plain: (plain.sendall(answer(b"Bad request")), plain)[1],
}  # fmt: skip
