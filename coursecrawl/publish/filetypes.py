"""Media types of courseware files. The `mimetypes` module answers differently on each machine."""

_OFFICE = "application/vnd.openxmlformats-officedocument"

MEDIA_TYPES = {
    "7z": "application/x-7z-compressed",
    "doc": "application/msword",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "epub": "application/epub+zip",
    "flv": "video/x-flv",
    "gif": "image/gif",
    "jpeg": "image/jpeg",
    "jpg": "image/jpeg",
    "m4a": "audio/mp4",
    "mp3": "audio/mpeg",
    "mp4": "video/mp4",
    "odp": "application/vnd.oasis.opendocument.presentation",
    "odt": "application/vnd.oasis.opendocument.text",
    "pdf": "application/pdf",
    "png": "image/png",
    "pps": "application/vnd.ms-powerpoint",
    "ppsx": f"{_OFFICE}.presentationml.slideshow",
    "ppt": "application/vnd.ms-powerpoint",
    "pptx": f"{_OFFICE}.presentationml.presentation",
    "rar": "application/vnd.rar",
    "rtf": "application/rtf",
    "srt": "application/x-subrip",
    "swf": "application/x-shockwave-flash",
    "txt": "text/plain",
    "vtt": "text/vtt",
    "wav": "audio/wav",
    "webm": "video/webm",
    "wps": "application/vnd.ms-works",
    "xls": "application/vnd.ms-excel",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "zip": "application/zip",
}


def file_extension(url: str) -> str | None:
    """The extension of the file that an address names, if it is one of MEDIA_TYPES."""
    path = url.partition("#")[0].partition("?")[0].partition("//")[2].partition("/")[2]
    _, dot, extension = path.lower().rpartition(".")
    return extension if dot and extension in MEDIA_TYPES else None
