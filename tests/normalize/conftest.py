import pytest

from coursecrawl.normalize.normalizer import Normalizer
from coursecrawl.rules.locales import LOCALES
from coursecrawl.yamlfile import parse_yaml

NOW = 1_700_000_000  # 2023-11-15 06:13:20 in Shanghai


@pytest.fixture(scope="session")
def normalizer():
    def build(language="zh", system=None, user=(), site=None):
        locale = LOCALES[language]
        documents = [parse_yaml(text, f"user{number}.yaml") for number, text in enumerate(user, 1)]
        own = parse_yaml(site, "site.yaml") if site else None
        return Normalizer(language, system or locale.school_system, locale.timezone, documents, own)

    return build


@pytest.fixture(scope="session")
def read(normalizer):
    def read(language="zh", system=None, user=(), site=None, listing=None, **raw):
        return normalizer(language, system, user, site).normalize(raw, listing or {}, NOW)

    return read
