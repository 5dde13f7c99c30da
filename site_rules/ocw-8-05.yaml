# One course of MIT OpenCourseWare; change the path for another. Checked against a saved copy.
name: MIT OpenCourseWare · Quantum Physics II
start_urls:
  - https://ocw.mit.edu/courses/8-05-quantum-physics-ii-fall-2013/
language: en
timezone: America/New_York
links:
  item: '/8-05-quantum-physics-ii-fall-2013/resources/(?P<id>[^/]+)/?$'
  follow: '/8-05-quantum-physics-ii-fall-2013/(pages|video_galleries)/'
fields:
  title: h1
  description: {label: Description}
  grade: {label: Level}
  subject: {label: Departments}
  kind: {label: Resource Type}
  term: {label: As Taught In}   # "Fall 2013" is no date, so it is kept as text
  video: {css: video, attr: data-setup, regex: 'https://www\.youtube\.com/embed/[\w-]+'}
  downloads: a.download-file
