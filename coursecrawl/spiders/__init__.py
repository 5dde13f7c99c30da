"""The generic spider, and the parts that Scrapy expects around one."""
