# DedeCMS (织梦) with its stock templates for articles and downloads.
# A rule that extends this needs only start_urls. Its own links and fields replace these, key by key.
language: zh
links:
  deny: '/(member|dede|include|templets|uploads)/|/plus/(?!view\.php|list\.php)'
  item:
    - '/(?P<id>\d+)\.html?$'
    - '/plus/view\.php\?aid=(?P<id>\d+)$'
  follow:
    - '^https?://[^/]+/([\w-]+/)*(index\.html?)?$'
    - '/plus/list\.php\?tid=\d+$'
  older:
    - '/list_\d+_\d+\.html?$'
    - '/plus/list\.php\?.*PageNo=\d+'
continues: {css: '.dede_pages, .pagelist', link_text: 下一页}
fields:
  title: [.viewbox .title h2, .title h2, article h1, h1]
  breadcrumb: [{label: 当前位置}, .place a]
  published: [{label: 发布时间}, {label: 更新时间}, {css: .viewbox .info, regex: '\d{4}-\d\d-\d\d(?: \d\d:\d\d)?'}, article time]
  author: {css: .viewbox .info, label: 作者}
  grade: [{label: 适用年级}, {css: .infolist, label: 年级}]
  subject: [{label: 所属科目}, {css: .infolist, label: 学科}]
  edition: {label: 教材版本}
  kind: {label: 资源类型}
  size: [{label: 软件大小}, {label: 资源大小}, {label: 文件大小}]
  format: {label: 文件类型}
  description: ['.viewbox .content:not(:has(.downurllist))', article]
  downloads:
    # Some sites put a page of mirrors between the resource and its file.
    - {via: {css: 'ul.downurllist a[href*="open=0"]'}, css: 'a[href*="open=1"], a[href*="open=2"], ul.downloadlist a, li.c1 a'}
    - ul.downurllist a
    - {css: .viewbox .content, files: true}
