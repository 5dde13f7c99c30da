"""Why a page was not fetched, in words for the operator."""

from http import HTTPStatus

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from coursecrawl.extract.challenges import CAPTCHA, has_challenge_title, may_be_challenge
from coursecrawl.text import one_line, shorten

TOO_LARGE = "is larger than the size limit"


class NotFetched(IgnoreRequest):
    """The message completes a sentence that starts with the page's URL."""

    is_lasting = False
    """Whether asking again tomorrow would be of no use."""


class Forbidden(NotFetched):
    """robots.txt keeps us out."""

    is_lasting = True


class OffSite(NotFetched):
    is_lasting = True

    def __init__(self, host: str, is_redirect: bool) -> None:
        where = f"redirects to {host}, which is" if is_redirect else "is"
        super().__init__(f"{where} off the site. If {host} belongs to the site, list it under hosts")
        self.is_redirect = is_redirect


class Abandoned(NotFetched):
    """Its host was given up before the page's turn came."""


class Dropped(NotFetched):
    """The page is not needed after all, or is left for the next run."""


class TooLarge(exceptions.DownloadCancelledError):
    def __init__(self) -> None:
        super().__init__(TOO_LARGE)


class ServerFault(Exception):
    """The server's protocol or certificate is wrong, so that asking again at once is of no use."""


class ConnectionFault(exceptions.DownloadFailedError):
    """It may pass. Like that of ServerFault, the message completes a sentence that starts with the page's URL."""


class ProxyFault(ConnectionFault):
    NEEDS_LOGIN = "asks for a name and password"

    def __init__(self, proxy: str, cause: str) -> None:
        super().__init__(
            f"was not reached, because the proxy {proxy} {cause}. "
            "Correct http_proxy and https_proxy, or list the site's host in no_proxy"
        )


def status_text(status: int) -> str:
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    return f"answered {status} {phrase}".rstrip()


def refuse_unless_usable(response: Response, source: str) -> None:
    # 202 is how some firewalls announce their browser check.
    is_ok = response.status // 100 == 2 and response.status not in (202, 204, 205)
    if has_challenge_title(source) or (not is_ok and ("cf-mitigated" in response.headers or may_be_challenge(source))):
        raise NotFetched(CAPTCHA)
    if not is_ok:
        raise NotFetched(status_text(response.status))


def explain(error: BaseException) -> str:
    detail = one_line(str(error))
    if isinstance(error, NotFetched | TooLarge | ServerFault | ConnectionFault):
        return detail
    if isinstance(error, exceptions.DecompressionError):
        return "says that it is compressed, but cannot be unpacked"
    if isinstance(error, exceptions.DownloadConnectionRefusedError):
        return "refused the connection"
    if isinstance(error, exceptions.CannotResolveHostError):
        return "has a host name that cannot be found"
    if isinstance(error, exceptions.DownloadTimeoutError):
        return "did not answer in time (crawl.timeout)"
    if "max redirections" in detail:
        return "redirects in a loop"
    if "DOWNLOAD_MAXSIZE" in detail:
        return TOO_LARGE
    if isinstance(error, exceptions.DownloadFailedError | exceptions.ResponseDataLossError):
        return "closed the connection early"
    return f"could not be fetched ({shorten(detail, 200) or type(error).__name__})"
