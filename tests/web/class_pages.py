"""Making class pages through the requests that the editor sends."""

import json
from io import BytesIO

from PIL import Image


def picture_file(size=(40, 30), form="JPEG", mode="RGB", colour="red", **options):
    file = BytesIO()
    Image.new(mode, size, colour).save(file, form, **options)
    return file.getvalue()


def text(words):
    return {"type": "text", "text": words}


def chosen(resource):
    return {"type": "resource", "uid": resource.uid}


def live_list(count=5, **search):
    return {"type": "list", "text": "", "search": search, "count": count}


class Page:
    def __init__(self, owner, *blocks, title="Fractions"):
        self.owner = owner
        self.editor = owner.send("/my-pages/").location
        self.key = self.editor.split("/")[-2]
        self.public = f"/pages/{self.key}/"
        assert self.save(*blocks, title=title).status_code == 200

    @property
    def version(self):
        return self.owner.get(f"{self.editor}draft").json["version"]

    def post(self, path, **body):
        headers = {"X-CSRFToken": self.owner.token(), "Accept": "application/json"}
        return self.owner.post(self.editor + path, headers=headers, **body)

    def save(self, *blocks, title="Fractions", version=None):
        draft = {"title": title, "blocks": blocks, "version": version or self.version}
        return self.post("draft", data=json.dumps(draft), content_type="application/json")

    def upload(self, content):
        return self.post("pictures", data={"picture": (BytesIO(content), "photo.jpg")})

    def publish(self):
        assert self.owner.send(f"{self.editor}publish", version=self.version).location.endswith("/share")
        return self
