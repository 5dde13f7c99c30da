"""The Scrapy components of a site's crawl: middlewares, download handler, scheduler and log formatter."""
