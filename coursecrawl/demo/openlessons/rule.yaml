# An English site with JSON-LD on its pages, so the rule needs no fields.
name: Sample Lessons
start_urls: [http://sample.invalid/]
language: en
links:
  item: '/lessons/(?P<id>\d+)/'
  older: '/page/\d+/'
crawl: {delay: 0}   # only because the site is our own
