# A Chinese site in GBK, with its fields in a table.
name: 示例课件网
start_urls: [http://sample.invalid/]
language: zh
links:
  item: '/soft/(?P<id>\d+)\.html'
  older: '/list_\d+\.html'
fields:
  title: h1
  grade: {label: 适用年级}
  subject: {label: 所属科目}
  published: {label: 更新时间}
  size: {label: 文件大小}
  description: '#intro'
  downloads: a.down
crawl: {delay: 0}   # only because the site is our own
