"""What grades, stages, subjects, kinds, editions and volumes are called in each language."""

from collections.abc import Sequence

from coursecrawl.normalize.builtin import load
from coursecrawl.normalize.user_dictionary import new_subjects
from coursecrawl.yamlfile import YamlFile

STAGES = ("preschool", "primary", "junior", "senior", "higher")


class Names:
    """Names in one language. An id that has none there is its own name."""

    def __init__(self, language: str, dictionaries: Sequence[YamlFile] = ()) -> None:
        """`dictionaries` may add or rename subjects; a later one wins."""
        self.language = language
        self._vocabulary = load("vocabulary")
        self._subjects = {id_: names[language] for id_, names in self._vocabulary["subject"].items()}
        for document in dictionaries:
            for id_, names in new_subjects([document]).items():
                fallback = self._subjects.get(id_) or next(iter(names.values()), id_)
                self._subjects[id_] = names.get(language, fallback)

    def grade(self, grade: int) -> str:
        return str(self._vocabulary["grade"][str(grade)][self.language])

    def grades(self, grades: Sequence[int]) -> str:
        """One phrase for a set: 三年级至五年级, Lớp 3–5, Grades K–2, 5."""
        ordered = sorted(set(grades))
        if len(ordered) < 2:
            return self.grade(ordered[0]) if ordered else ""
        style = self._vocabulary["grade_lists"][self.language]

        numbered = "before" in style and (ordered[0] > 0 or "kindergarten" in style)

        def item(grade: int) -> str:
            return str(grade or style["kindergarten"]) if numbered else self.grade(grade)

        firsts = [grade for grade in ordered if grade - 1 not in ordered]
        lasts = [grade for grade in ordered if grade + 1 not in ordered]
        runs = [
            item(first) if first == last else f"{item(first)}{style['dash' if numbered else 'to']}{item(last)}"
            for first, last in zip(firsts, lasts, strict=True)
        ]
        return str((style["before"] if numbered else "") + style["and"].join(runs))

    def subject(self, id_: str) -> str:
        return str(self._subjects.get(id_, id_))

    def subjects(self) -> dict[str, str]:
        """Every subject that has a name, in the order in which lists show them."""
        return dict(self._subjects)

    def kinds(self) -> dict[str, str]:
        return {id_: self.kind(id_) for id_ in self._vocabulary["kind"]}

    def stage(self, id_: str) -> str:
        return self._name("stage", id_)

    def kind(self, id_: str) -> str:
        return self._name("kind", id_)

    def exam(self, id_: str) -> str:
        return self._name("exam", id_)

    def edition(self, id_: str) -> str:
        return self._name("edition", id_)

    def volume(self, id_: str) -> str:
        return self._name("volume", id_)

    def _name(self, facet: str, id_: str) -> str:
        return str(self._vocabulary[facet].get(id_, {}).get(self.language, id_))
