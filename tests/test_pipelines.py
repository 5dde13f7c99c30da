import pytest
from commands import coursecrawl
from kejian import feed, feed_paths, last_run, resource_at, stored
from own_project import OwnProject

from coursecrawl.sites.corrections import correct


@pytest.fixture
def project(tmp_path, monkeypatch, site):
    return OwnProject(tmp_path, monkeypatch)


def pipeline(body, position=250):
    return f"""
        ITEM_PIPELINES["mine.Mine"] = {position}
        class Mine:
            def process_item(self, item):
                if item["url"].endswith("/1.html"):
                    {body}
                return item
    """


@pytest.mark.parametrize("position", [50, 250])
def test_a_dropped_item_is_done_and_no_failure(project, site, position):
    project.write(pipeline('raise DropItem("not wanted")', position))
    project.run("coursecrawl", "crawl")
    run = last_run()
    assert (run.outcome, run.counts["dropped"], run.counts.get("failed"), len(stored())) == ("healthy", 1, None, 11)
    site.server.log.clear()
    project.crawl()
    assert "/soft/1.html" not in site.server.take_paths()


@pytest.mark.parametrize("position", [50, 150, 250])
def test_a_pipelines_filing_outlasts_renormalize_and_gives_way_to_the_operator(project, home, position):
    project.write(pipeline('item.update(grades="初二", subjects=["physics"], title="浮力")', position))
    project.crawl()
    coursecrawl("renormalize")
    filed = resource_at("/1.html")
    assert (filed.grades, filed.stage, filed.subjects, filed.title) == ((8,), "junior", ("physics",), "浮力")
    assert feed_paths(home, "grade/8/physics") == {"/soft/1.html"}
    for corrections, grades in (({"grades": [9]}, (9,)), ({}, (8,))):
        correct(home, filed, corrections)
        assert resource_at("/1.html").grades == grades
    project.write("")
    project.crawl("-a", "full=1")
    assert resource_at("/1.html").grades == (3,)


@pytest.mark.parametrize(
    ("body", "cause"),
    [('item["subjects"].append("../x")', "'../x'"), ('item["id"] = "1"', "changed id"), ("1 / 0", "ZeroDivisionError")],
)
def test_a_pipelines_mistake_is_named_and_its_page_is_read_again(project, body, cause):
    project.write(pipeline(body))
    assert cause in project.crawl().err and len(stored()) == 11
    project.write("")
    project.crawl()
    assert len(stored()) == 12


@pytest.mark.parametrize("left_out", ["Clean", "Normalize", "Store", "Feed", ""])
def test_a_run_is_judged_whichever_pipelines_are_installed(project, home, left_out):
    project.write(f"ITEM_PIPELINES = {{k: v for k, v in ITEM_PIPELINES.items() if '{left_out}Pipeline' not in k}}")
    assert ("Nothing was stored" in project.crawl().err) == (left_out in ("Store", ""))
    assert last_run().outcome == "healthy" and len(stored()) == (0 if left_out in ("Store", "") else 12)
    assert (home.public / "index.html").exists() == (left_out not in ("Feed", ""))
    project.write("")
    project.crawl()
    assert len(feed(home, "grade/3/math")) == 12


def test_a_pipeline_that_fails_to_close_does_not_keep_the_feeds_back(project, home):
    project.write("""
        LOG_ENABLED, ITEM_PIPELINES["mine.Mine"] = False, 500
        class Mine:
            def close_spider(self):
                raise OSError
    """)
    project.crawl()
    assert len(feed(home)) == 12


def test_a_settings_module_that_is_not_found_is_named(project, monkeypatch):
    monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "nowhere")
    assert "SCRAPY_SETTINGS_MODULE" in coursecrawl("crawl", code=1).err


def test_a_pipeline_may_return_a_plain_copy_but_not_nothing(project):
    project.write(pipeline("return None"))
    assert "/soft/1.html was lost by a pipeline" in project.crawl().err
    project.write(pipeline("return dict(item, grades=[5])"))
    project.crawl()
    assert resource_at("/1.html").grades == (5,)
