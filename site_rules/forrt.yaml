# FORRT's catalogue of resources for teaching open science. Checked against a saved copy.
name: FORRT
start_urls:
  - https://forrt.org/curated_resources/
language: en
links:
  item: '/curated_resources/(?P<id>[^/]+)/$'
  older: '/curated_resources/page/\d+/$'
fields:
  title: article h1
  published: .article-date
  description: .pub-abstract
  grade: {label: Education level(s)}
  subject: {label: Subject area(s)}
  kind: {label: Type of resources}
  language: {label: Language(s)}
  downloads: {label: Link to resource}
