"""A rule from nothing but the address of a listing or a feed."""

from coursecrawl.crawling.listings.rows import RowSource
from coursecrawl.errors import UserError
from coursecrawl.extract.page import HtmlPage
from coursecrawl.extract.rows import RowReader
from coursecrawl.fetch.errors import NotFetched
from coursecrawl.home import Home
from coursecrawl.learn.draft import Draft, one_or_more
from coursecrawl.learn.guessing import SampledPage, guess_continuation, guess_fields
from coursecrawl.learn.language import guess_language, language_of
from coursecrawl.learn.presets import extend_preset
from coursecrawl.learn.reading import PageReader, ShowProgress, as_start, bare_rule, typed_url, with_reader
from coursecrawl.learn.survey import SiteSurvey, describe_listing, survey_listing

SAMPLES = 5


def learn_from_listing(home: Home, address: str, mirror: str | None, progress: ShowProgress) -> Draft:
    url = typed_url(address)

    async def job(reader: PageReader) -> Draft:
        page = await reader.required(url)
        if not isinstance(page, HtmlPage) or page.is_data:
            return await _from_feed(reader, url, home)
        survey = await survey_listing(reader, page)
        draft = Draft(comments={"": "Drafted by `coursecrawl learn` from the listing. Edit it freely."})
        describe_listing(draft, survey)
        samples = await read_samples(reader, survey)
        pages = [sample.page for sample in samples]
        draft.keys["language"] = guess_language([page, *pages])
        if samples:
            fields = guess_fields(samples, page, survey.patterns())
            draft.keys["fields"] = {name: one_or_more(finders) for name, finders in fields.items()}
            draft.keys["continues"] = guess_continuation(pages, survey.first.next.text if survey.first.next else "")
            draft.comments["fields"] = "A field that is not named here comes from the page's own metadata."
            extend_preset(draft, pages, home)
            draft.try_on(pages, home, page)
        elif survey.lister and survey.lister[1][0].is_file and (rows := draft.rule(home).rows):
            shown = RowReader(rows).read(survey.lister[0].page)[:SAMPLES]
            draft.pages = [(row.link, row.raw | {"downloads": [row.link]}) for row in shown if row.link]
        else:
            raise UserError(f"None of the pages that {url} lists could be read, such as {survey.items[0].url}")
        return draft

    return with_reader(home, bare_rule([url], home), job, mirror, progress)


async def read_samples(reader: PageReader, survey: SiteSurvey) -> list[SampledPage]:
    texts = {link.url: link.text for link in survey.spread(SAMPLES)}
    pages = await reader.some(texts, SAMPLES)
    return [SampledPage(page, texts[url]) for url, page in pages.items() if isinstance(page, HtmlPage)]


async def _from_feed(reader: PageReader, url: str, home: Home) -> Draft:
    draft = Draft({"feeds": [as_start(url)]}, {"": "Drafted by `coursecrawl learn`. The feed gives every field."})
    try:
        rows = RowSource(draft.rule(home), reader.addresses).rows(reader.responses[url], None)
    except NotFetched as error:
        raise UserError(f"{url} {error}. For JSON, XML and sitemaps, see docs/recipes.md.") from None
    draft.keys["language"] = language_of(
        " ".join(f"{row.raw.get('title')} {row.raw.get('description', '')}" for row in rows)
    )
    draft.pages = [(row.link or url, row.raw) for row in rows[:SAMPLES]]
    draft.notes.append("This address is a feed, so the rule needs no selectors.")
    return draft
