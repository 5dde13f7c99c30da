from coursecrawl.normalize.habits import Habits


def filed(reader, raws, **raw):
    reader.learn_habits([(each, {}) for each in raws])
    assert Habits.from_stored(reader.habits.as_stored()) == reader.habits
    return reader.explain(raw, {})[0]


def test_a_section_gives_its_kind_unless_its_titles_say_otherwise(normalizer):
    def section(kind):
        return [{"title": f"第{n}课{kind}", "breadcrumb": "首页 > 教案下载 > 语文"} for n in range(6)]

    bare = {"title": "荷花", "breadcrumb": "首页 > 教案下载 > 语文"}
    assert filed(normalizer(), section("教学设计"), **bare).kind == "lesson_plan"
    result = filed(normalizer(), section("课件"), **bare)
    assert (result.kind, result.subjects) == (None, ("chinese",))
    assert filed(normalizer(site="kind: {教案: lesson_plan}"), section("课件"), **bare).kind == "lesson_plan"


def test_keywords_that_all_pages_have_give_no_kind(normalizer):
    raws = [{"title": f"第{n}讲", "keywords": "电子课本,人教版"} for n in range(12)]
    result = filed(normalizer(), raws, **raws[0])
    assert (result.kind, result.edition) == (None, None)
    assert filed(normalizer(), raws[:3], **raws[0]).kind == "textbook"


def test_a_section_with_one_subject_gives_it_to_the_rest(normalizer):
    science = [{"title": f"Magnets {n}"} for n in range(20)]
    unnamed = {"title": "Share your design"}
    result = filed(normalizer("en"), [*science, unnamed], **unnamed)
    assert (result.subjects, result.decided_by) == (("science",), {"subjects": "section"})
    assert filed(normalizer("en"), [*science, unnamed, *[{"title": "Fractions"}] * 2], **unnamed).subjects == ()
    assert filed(normalizer("en"), [*science, *[unnamed] * 21], **unnamed).subjects == ()
