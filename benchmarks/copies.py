"""What kept copies cost in disk and CPU time, and what they save after an edit of the rule.

python benchmarks/copies.py [--resources N]              a generated site
python benchmarks/copies.py --saved forrt=FOLDER         a saved copy of a site that has a shipped rule
"""

import argparse
import tempfile
from pathlib import Path

import generated_site
import yaml
from crawl import CONCURRENCY, stored_titles
from serving import saved_page, serving
from timing import ROOT, run_python


def crawl(home, rule, mirror):
    file = home / "site.yaml"
    file.write_text(yaml.safe_dump(rule), "utf-8")
    options = ["-a", f"site={file}", "-s", f"CONCURRENT_REQUESTS={CONCURRENCY}", "-s", "DOWNLOAD_DELAY=0"]
    options += ["-a", f"mirror={mirror}"] if mirror else []
    return run_python("-m", "scrapy", "crawl", "generic", *options, variables={"COURSECRAWL_HOME": str(home)})[1]


def measure(rule, mirror, requests):
    edited = rule | {"fields": rule["fields"] | {"added": "title"}}
    print(f"{'':28}{'resources':>10}{'requests':>10}{'CPU s':>8}{'wall s':>8}{'MB':>6}{'database KB':>13}")
    for keeps in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            for name, version in (("first crawl", rule), ("a field added", edited)):
                requests.value = 0
                cpu, wall, memory = crawl(home, version | {"keep_pages": keeps}, mirror)
                label, resources = f"{name}, {'with' if keeps else 'no'} copies", len(stored_titles(home))
                size = (home / "coursecrawl.db").stat().st_size // 1000
                print(f"{label:28}{resources:10,}{requests.value:10,}{cpu:8.2f}{wall:8.2f}{memory:6.0f}{size:13,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--resources", type=int, default=3000)
    parser.add_argument("--saved", metavar="SITE=FOLDER")
    options = parser.parse_args()
    site, _, folder = (options.saved or "").partition("=")
    with serving(*(saved_page, folder) if folder else (generated_site.page, options.resources)) as (url, requests):
        text = (ROOT / f"site_rules/{site}.yaml").read_text("utf-8") if folder else generated_site.RULE.format(url=url)
        measure(yaml.safe_load(text), url if folder else None, requests)


if __name__ == "__main__":
    main()
