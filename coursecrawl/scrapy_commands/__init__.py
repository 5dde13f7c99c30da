"""Our versions of Scrapy's own commands."""
