"""Draws a photo anew as a JPEG, so that nothing but its pixels is kept."""

from base64 import b64encode
from contextlib import suppress
from io import BytesIO
from typing import Any

from PIL import Image, ImageCms, ImageOps
from pillow_heif import register_heif_opener

from assistant.conversations.attachments import limits

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=2)
Image.MAX_IMAGE_PIXELS = None  # Our own limit is checked instead, and its refusal gives the size.


def decode(data: bytes) -> dict[str, Any]:
    image: Image.Image = Image.open(BytesIO(data), formats=["JPEG", "PNG", "WEBP", "HEIF"])
    if (pixels := image.width * image.height) > limits.MEGAPIXELS * 1_000_000:  # Only the header is read yet.
        return {"fault": "pixels", "pixels": pixels}
    scale = min(limits.PHOTO_SIDE_PIXELS / max(image.size), 1)
    image.draft(None, (round(image.width * scale) or 1, round(image.height * scale) or 1))
    image.load()

    image = _in_eight_bits(image)
    image.thumbnail((limits.PHOTO_SIDE_PIXELS,) * 2, Image.Resampling.LANCZOS)
    with suppress(Exception):  # Damaged metadata is no reason to refuse the picture.
        ImageOps.exif_transpose(image, in_place=True)
    image = _in_srgb_on_white(image)

    photo = {"width": image.width, "height": image.height, "photo": _as_jpeg(image)}
    image.thumbnail((limits.THUMBNAIL_SIDE_PIXELS,) * 2, Image.Resampling.LANCZOS)
    return photo | {"thumbnail": _as_jpeg(image)}


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """In a mode that scales smoothly, and that the file's colour profile describes."""
    if image.mode == "I;16":  # Converting alone would clip it to white.
        return image.point(lambda level: level / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else image.mode if image.mode in ("L", "CMYK") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _in_srgb_on_white(image: Image.Image) -> Image.Image:
    mask = image.getchannel("A") if image.mode == "RGBA" else None
    if profile := image.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # Then its colours are taken as they are.
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    blank = Image.new("RGB", image.size, "white")  # It has no metadata for the encoder to carry over.
    blank.paste(image.convert("RGB"), mask=mask)
    return blank


def _as_jpeg(image: Image.Image) -> str:
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=85, optimize=True)
    return b64encode(jpeg.getvalue()).decode()
