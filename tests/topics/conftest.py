import pytest

from coursecrawl.topics.lexicon import load_lexicon


@pytest.fixture
def lexicon_of(tmp_path):
    def load(content):
        (tmp_path / "mine.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_lexicon("mine", tmp_path)

    return load
