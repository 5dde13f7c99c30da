"""Filing stored resources again after an upgrade, which nobody has to ask for."""

from collections.abc import Callable
from contextlib import suppress

from coursecrawl.errors import UserError
from coursecrawl.home import Home
from coursecrawl.normalize.fingerprint import fingerprint
from coursecrawl.store.models import Site


def refile_outdated(home: Home, progress: Callable[[str], object]) -> None:
    """A site whose rule is gone or broken keeps its filing, and one that is being crawled is left to its crawl."""
    for site in list(Site.select().where(Site.filed_with != fingerprint())):
        # These load the dictionaries, which most commands never need.
        from coursecrawl.sites.registry import normalizer_for_site, site_lock
        from coursecrawl.sites.renormalize import renormalize

        with suppress(UserError), site_lock(home, site.name):
            if moved := sum(1 for _ in renormalize(site, normalizer_for_site(site, home))):
                progress(f"{site.name}: this version of coursecrawl files {moved:,} of its resources differently.")
