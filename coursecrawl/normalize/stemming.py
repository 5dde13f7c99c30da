"""English word stems. Search indexes and topic statistics store them, so a change here makes those stale."""


def stem(word: str) -> str:
    # Imported late, since many commands stem nothing.
    from Stemmer import Stemmer

    # A stemmer cannot be shared between threads, and costs next to nothing to make.
    return str(Stemmer("english", 0).stemWord(word))
