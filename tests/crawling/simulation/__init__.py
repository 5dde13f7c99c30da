"""A year of a made-up site's life, crawled by the real spider and checked against the five promises.

python benchmarks/site_years.py --help
"""
