"""The rules that the docs show, pointed at a local server."""

import re

import yaml
from commands import ROOT
from kejian import write_rule

_TEXT = (ROOT / "docs/recipes.md").read_text("utf-8")
RECIPES = dict(re.findall(r"(?ms)^## (.*?)\n.*?^```yaml\n(.*?)^```", _TEXT))


def use_recipe(heading, home, server, **changes):
    rule = yaml.safe_load(RECIPES[heading].replace("https://kejian.example", server.url)) | changes
    write_rule(home, **rule | {"crawl": rule.get("crawl", {})})
