from io import BytesIO

import pytest
from PIL import Image, ImageCms

from assistant.conversations.attachments import limits
from assistant.conversations.attachments.reading import FileRefused, read_file
from tests.support.files import camera_exif, encoded, pdf, photo

RED, BLUE = (255, 0, 0), (0, 0, 255)


def read(data):
    return read_file(BytesIO(data))


def near(colour):
    return pytest.approx(colour, abs=12)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_photo_is_set_upright_and_keeps_nothing_but_its_pixels(kind):
    sent = photo(kind, exif=camera_exif(), xmp=b"Secret", comment=b"Secret")
    reading = read(sent + (pdf("Secret") if kind == "JPEG" else b""))

    assert b"Secret" in sent
    for data in (reading.data, reading.thumbnail):
        image = Image.open(BytesIO(data))
        assert (image.format, image.size) == ("JPEG", (64, 128))
        assert (image.getpixel((9, 9)), image.getpixel((9, 119))) == (near(RED), near(BLUE))
        assert b"Secret" not in data and b"%PDF" not in data and not image.getexif()


def test_a_photo_of_fifty_megapixels_is_scaled_down():
    reading = read(encoded(Image.new("L", (8160, 6120))))
    sizes = [Image.open(BytesIO(data)).size for data in (reading.data, reading.thumbnail)]
    assert sizes == [(2560, 1920), (560, 420)]


def test_colours_come_out_as_they_looked():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"-XYZ").replace(b"bXYZ", b"rXYZ").replace(b"-XYZ", b"bXYZ")
    red, blue = (Image.new("RGB", (8, 8), colour) for colour in (RED, BLUE))
    for data, colour in [
        (encoded(red, icc_profile=swapped), BLUE),
        (encoded(red.convert("CMYK")), RED),
        (encoded(Image.new("I;16", (8, 8), 2**15), "PNG"), (128, 128, 128)),
        (encoded(Image.new("RGBA", (8, 8)), "PNG", icc_profile=srgb), (255, 255, 255)),
        (encoded(red, "WEBP", save_all=True, append_images=[blue]), RED),
    ]:
        assert Image.open(BytesIO(read(data).data)).getpixel((4, 4)) == near(colour)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"<svg onload='alert(1)'/>", "Only photos"),
        (lambda: photo("GIF"), "Only photos"),
        (lambda: photo()[:-150], "damaged"),
        (lambda: photo("HEIF")[:-20], "damaged"),
        (lambda: pdf("Invoice")[:400], "damaged"),
        (lambda: encoded(Image.new("1", (9000, 9000)), "PNG")[:200], "81 megapixels"),  # From its header.
        (lambda: pdf("Invoice") + bytes(10**7), "larger than 10 MB"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(FileRefused, match=cause):
        read(make())


def test_a_long_pdf_is_kept_whole_and_read_in_part():
    sent = pdf(*(f"Page {number}." for number in range(1, 26)))
    reading = read(sent)
    assert reading.data == sent and reading.details["pages"] == 25 and reading.details["is_cut"]
    assert reading.details["pdf_text"].endswith("Page 20.")


def test_a_pdf_without_readable_text_is_kept(monkeypatch):
    for sent in (pdf(""), pdf("Invoice", password="1234"), pdf("/G12/G7/G33/G4")):
        assert read(sent).details["pdf_text"] == ""
    monkeypatch.setattr(limits, "PDF_SECONDS", 0)
    assert read(pdf("Invoice")).details["pdf_text"] == ""
