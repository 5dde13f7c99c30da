"""`-o items.csv`, with cells as `coursecrawl export` writes them."""

from typing import Any

from scrapy.exporters import CsvItemExporter

from coursecrawl.items import ResourceItem
from coursecrawl.publish.export import csv_cell, flattened


class TextCsvExporter(CsvItemExporter):
    def export_item(self, item: Any) -> None:
        super().export_item(flattened(item) if isinstance(item, ResourceItem) else item)

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return csv_cell(value)
