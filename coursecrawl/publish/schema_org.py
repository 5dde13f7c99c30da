"""A resource in schema.org's terms."""

from typing import Any

from coursecrawl.publish.entries import WordedResource
from coursecrawl.store.models import Resource


def learning_resource(entry: WordedResource, resource: Resource) -> dict[str, Any]:
    def tagged(*fields: str) -> list[str]:
        return [tag.name for tag in entry.tags if tag.field in fields]

    video, file = entry.video, entry.enclosure
    described = {
        "@context": "https://schema.org",
        "@type": "LearningResource",
        "identifier": entry.uid,
        "name": entry.title,
        "description": entry.summary,
        "url": entry.url,
        "sameAs": [repost.url for repost in entry.reposts],
        "inLanguage": entry.language,
        "datePublished": resource.published,
        "author": entry.author and {"@type": "Person", "name": entry.author},
        "provider": {"@type": "Organization", "name": entry.site_title},
        "educationalLevel": tagged("grade", "stage"),
        "about": [{"@type": "Thing", "name": name} for name in tagged("subject")],
        "learningResourceType": tagged("kind"),
        "encoding": file and {"@type": "MediaObject", "contentUrl": file.url, "encodingFormat": file.media_type},
        "video": video
        and {"@type": "VideoObject", "name": entry.title, "contentUrl" if video.media_type else "embedUrl": video.url},
    }
    return {name: value for name, value in described.items() if value}
