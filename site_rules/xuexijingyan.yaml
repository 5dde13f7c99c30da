# The textbook section of 学习经验, a DedeCMS site. Checked against a copy saved in 2021.
name: 学习经验 · 电子教材
start_urls:
  - https://www.xuexijingyan.com/dianzijiaocai/
language: zh
links:
  item: '/dianzijiaocai/(?:\w+/)*(?P<id>\d+)\.html$'
  follow: '/dianzijiaocai/(\w+/)*$'
  older: '/dianzijiaocai/(\w+/)*list_\d+_\d+\.html$'
continues: {css: .pagelist, link_text: 下一页}
fields:
  title: h1.mscctitle          # the first h1 is the logo, and every page has the same <title>
  published: address.msccaddress time
  breadcrumb: {label: 当前位置}
  description: .content-text
  downloads: '.content-text a[href*="gaokaotiku.com/" i]'
