# A Vietnamese site that states grade and subject only in titles and the breadcrumb.
name: Học liệu mẫu
start_urls: [http://sample.invalid/]
language: vi
links:
  item: '/tai-lieu/(?P<id>\d+)'
  older: '/trang/\d+'
fields:
  title: h1
  breadcrumb: .duong-dan
  published: {label: Ngày gửi}
  size: {label: Dung lượng}
  description: .tom-tat
  downloads: a.tai-ve
crawl: {delay: 0}   # only because the site is our own
