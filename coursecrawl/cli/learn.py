"""`coursecrawl learn`."""

from pathlib import Path

import click

from coursecrawl.errors import UserError


@click.command()
@click.argument("source")
@click.option("-o", "--output", type=click.Path(path_type=Path))
def learn(source: str, output: Path | None) -> None:
    """Draft a rule from a file of examples."""
    from coursecrawl.crawling.documents import document_of
    from coursecrawl.crawling.inspection import read_saved_page
    from coursecrawl.home import Home
    from coursecrawl.learn.draft import Draft, one_or_more
    from coursecrawl.learn.fields.learning import learn_field
    from coursecrawl.learn.language import guess_language
    from coursecrawl.yamlfile import read_yaml

    if output and output.exists():
        raise UserError(f"{output} exists.")
    examples = read_yaml(Path(source)).data
    draft = Draft({"start_urls": ["https://site.example/"], "links": {"item": r"/\d+\.html$"}})
    rule = draft.rule(Home.locate())
    pages = [read_saved_page(str(Path(source).parent / each["page"]), "https://site.example/") for each in examples]
    documents = [document for page in pages if (document := document_of(page, rule))]
    draft.keys |= {"language": guess_language(documents), "fields": {}}
    for name in dict.fromkeys(name for each in examples for name in each["values"]):
        pairs = zip(documents, examples, strict=True)
        learned = learn_field(name, [(page, each["values"][name]) for page, each in pairs if name in each["values"]])
        if learned.finders:
            draft.keys["fields"][name] = one_or_more(learned.finders)
    if output:
        output.write_text(draft.text(), "utf-8")
    else:
        click.echo(draft.text(), nl=False)
