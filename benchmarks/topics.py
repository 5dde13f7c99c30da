"""Precision and recall of the shipped lexicons, beside keyword matching with the same terms.

python benchmarks/topics.py RECORDS.jsonl [--half first]

A record has url, title, keywords, description and subjects (a list of OER Commons subject names). A hash of the URL
splits the records in two. Whatever is tuned is tuned on the first half; the second is for the report.
"""

import argparse
import hashlib
import json
import tempfile
import time
from pathlib import Path

from coursecrawl.topics.lexicon import load_lexicon
from coursecrawl.topics.scoring import DEFAULT_THRESHOLD, Scorer
from coursecrawl.topics.statistics import gather

SUBJECTS = {
    "health": {"health-medicine-and-nursing"},
    "environment": {"environmental-science", "environmental-studies"},
    "languages": {"languages", "language-education-esl"},
}


def halves(path):
    records = {record["url"]: record for record in map(json.loads, path.read_text("utf-8-sig").splitlines())}
    split = {"first": [], "second": []}
    for url, record in records.items():
        split["second" if hashlib.sha256(url.encode()).digest()[0] % 2 else "first"].append(record)
    return split


def measures(lexicon, records):
    """By method, a number for each record."""
    fresh, informed = Scorer(lexicon), Scorer(lexicon, None, gather(lexicon, records))
    scores = [informed.score(record) for record in records]
    found = [{term for field in score.fields for term in field.counts} for score in scores]
    return {
        "terms": [len(terms) for terms in found],
        "weights": [sum(term.weight for term in terms) for terms in found],
        "score": [score.total for score in scores],
        "first crawl": [fresh.score(record).total for record in records],
    }


def quality(values, least, truth):
    kept = [wanted for value, wanted in zip(values, truth, strict=True) if value >= least]
    return sum(kept) / max(1, len(kept)), sum(kept) / max(1, sum(truth)), 2 * sum(kept) / max(1, len(kept) + sum(truth))


def best(values, candidates, truth):
    return max(candidates, key=lambda least: quality(values, least, truth)[2])


def report(lexicon, tuning, testing):
    known, truth = ([bool(SUBJECTS[lexicon.name] & set(r["subjects"])) for r in half] for half in (tuning, testing))
    tuned, tested = measures(lexicon, tuning), measures(lexicon, testing)
    methods = {
        "any term": ("terms", 1),
        "at least k terms": ("terms", best(tuned["terms"], range(1, 9), known)),
        "sum of weights": ("weights", best(tuned["weights"], [n / 2 for n in range(1, 17)], known)),
        "score, default": ("score", DEFAULT_THRESHOLD),
        "score, no statistics": ("first crawl", DEFAULT_THRESHOLD),
        "score, tuned": ("score", best(tuned["score"], [n / 20 for n in range(1, 20)], known)),
    }
    print(f"\n{lexicon.name}: {len(lexicon.terms)} terms, {sum(truth)} of {len(testing)} records on topic")
    print(f"{'':22}{'least':>6}{'precision':>11}{'recall':>8}{'F1':>6}")
    results = {}
    for name, (measure, least) in methods.items():
        precision, recall, results[name] = quality(tested[measure], least, truth)
        print(f"{name:22}{least:6g}{precision:11.2f}{recall:8.2f}{results[name]:6.2f}")
    return results


def microseconds(function, inputs):
    started = time.process_time()
    for value in inputs:
        function(value)
    return (time.process_time() - started) / len(inputs) * 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("records", type=Path)
    parser.add_argument("--half", choices=("first", "second"), default="second", help="the half to report on")
    options = parser.parse_args()
    split = halves(options.records)
    records = split[options.half]
    with tempfile.TemporaryDirectory() as empty:
        lexicons = [load_lexicon(name, Path(empty)) for name in SUBJECTS]
    scorer = Scorer(lexicons[0])
    cold, warm = (microseconds(scorer.score, records) for _ in range(2))
    title = microseconds(scorer.score_text, [record["title"] for record in records])
    print(f"CPU µs: {cold:.0f} a record while words are new, {warm:.0f} afterwards, {title:.0f} a title")
    results = [report(lexicon, split["first"], records) for lexicon in lexicons]
    print("\nmean F1")
    for name in results[0]:
        print(f"{name:22}{sum(result[name] for result in results) / len(results):6.3f}")


if __name__ == "__main__":
    main()
