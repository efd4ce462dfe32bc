"""Images as users save them, load_pixels through the features of the model `pixels`."""

import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps
from support.limits import capped

SIZE = 224


@pytest.fixture
def load_pixels(trompe, tmp_path):
    def load(*inputs):
        trompe("features", *inputs, "--model", "pixels", "--out", tmp_path / "load_pixels.npy")
        return np.load(tmp_path / "load_pixels.npy").transpose(0, 2, 3, 1) * 255

    return load


def make_noise(height=SIZE, width=SIZE, channels=3):
    return np.random.default_rng(0).integers(0, 256, (height, width, channels), np.uint8)


def over_white(image):
    white = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"))


def encode_png(width, height, depth, data):
    def chunk(kind, body):
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        *[(mode, "a.png", {}) for mode in ["RGB", "RGBA", "L", "LA", "1", "P"]],
        ("P", "a.png", {"transparency": 3}),
        *[(mode, "a.jpg", {}) for mode in ["RGB", "L", "CMYK"]],
        ("RGB", "a.JPEG", {"progressive": True}),
        *[(mode, "a.tif", {}) for mode in ["RGB", "RGBA", "L", "1", "P", "CMYK"]],
        ("RGB", "a.tiff", {"compression": "tiff_lzw"}),
        *[(mode, "a.bmp", {}) for mode in ["RGB", "L", "1", "P"]],
        ("RGB", "a.webp", {}),
        ("RGBA", "a.webp", {"lossless": True}),
        ("RGB", "misnamed.png", {"format": "JPEG"}),
    ],
)
def test_every_colour_mode_reads_as_in_pillow(load_pixels, tmp_path, mode, name, options):
    image = Image.fromarray(make_noise(channels=4))
    image = image if mode.endswith("A") else image.convert("RGB")
    image.convert(mode).save(tmp_path / name, **options)
    expected = over_white(Image.open(tmp_path / name))
    np.testing.assert_allclose(load_pixels(tmp_path / name)[0], expected, atol=1.001)


def test_sixteen_bits_keep_their_precision(load_pixels, tmp_path):
    samples = np.random.default_rng(0).integers(0, 65536, (SIZE, SIZE, 3)).astype(">u2")
    rows = b"".join(b"\0" + row.tobytes() for row in samples)
    (tmp_path / "a.png").write_bytes(encode_png(SIZE, SIZE, 16, rows))
    np.testing.assert_allclose(load_pixels(tmp_path / "a.png")[0], samples / 257, atol=1e-4)


@pytest.mark.parametrize(("dtype", "white"), [("<u2", 65535), (">u2", 65535), ("f4", 1)])
def test_deep_tiffs_keep_their_precision_and_orientation(load_pixels, tmp_path, dtype, white):
    samples = (np.random.default_rng(0).random((SIZE, SIZE)) * white).astype(dtype)
    Image.fromarray(samples).save(tmp_path / "a.tif", tiffinfo={0x0112: 6, 0x0116: 50})
    expected = np.rot90(samples, -1) / white * 255
    np.testing.assert_allclose(load_pixels(tmp_path / "a.tif")[0, ..., 1], expected, atol=1e-4)


@pytest.mark.parametrize(("name", "cause"), [("a.tif", "several pages"), ("a.webp", "animation")])
def test_a_file_of_several_images_is_rejected(trompe, tmp_path, name, cause):
    Image.fromarray(make_noise()).save(
        tmp_path / name, save_all=True, append_images=[Image.fromarray(255 - make_noise())]
    )
    arguments = ["features", name, "--model", "pixels", "--out", "a.npy"]
    assert cause in trompe(*arguments, cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("extension", ["jpg", "png", "webp"])
def test_exif_turns_images_upright(load_pixels, tmp_path, extension):
    turned, upright = tmp_path / "turned", tmp_path / "upright"
    turned.mkdir()
    upright.mkdir()
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        path = turned / f"{orientation}.{extension}"
        Image.fromarray(make_noise(100)).save(path, exif=exif)
        pixels = np.asarray(ImageOps.exif_transpose(Image.open(path)))
        Image.fromarray(pixels).save(upright / f"{orientation}.png")
    np.testing.assert_allclose(load_pixels(turned), load_pixels(upright), atol=1.001)


def test_other_sizes_are_padded_with_the_border_and_averaged(load_pixels, tmp_path):
    padded = np.full((3 * SIZE, 3 * SIZE, 3), (10, 200, 90), np.uint8)
    padded[201:471, 1:-1] = make_noise(270, 3 * SIZE - 2)
    Image.fromarray(padded[200:472]).save(tmp_path / "wide.png")
    expected = padded.reshape(SIZE, 3, SIZE, 3, 3).mean(axis=(1, 3))
    np.testing.assert_allclose(load_pixels(tmp_path / "wide.png")[0], expected, atol=1e-4)


@pytest.mark.parametrize("size", [(1, 1), (200_000, 2), (3, 5000)])
def test_extreme_shapes_need_no_square_in_memory(trompe, tmp_path, size):
    Image.new("RGB", size, (51, 51, 51)).save(tmp_path / "a.png")
    capped(trompe, "features", "a.png", "--model", "pixels", "--out", "a.npy", cwd=tmp_path)
    assert (np.load(tmp_path / "a.npy") == np.float32(0.2)).all()


def test_a_directory_is_read_in_natural_order_without_its_strays(load_pixels, tmp_path):
    names = ["a 2.PNG", "A 10.png", "b.Jpg", "é ü.png"]
    directory = tmp_path / "images"
    (directory / "inner.png").mkdir(parents=True)
    for shade, name in enumerate(names):
        Image.new("L", (8, 8), 50 * shade).save(directory / name)
    for stray in ["Thumbs.db", "._a 2.PNG", "notes.txt"]:
        (directory / stray).write_text("stray")
    np.testing.assert_allclose(
        load_pixels(directory).mean(axis=(1, 2, 3)), [0, 50, 100, 150], atol=1
    )
    assert json.loads((tmp_path / "load_pixels.json").read_text())["labels"] == names


@pytest.mark.parametrize(
    ("name", "corrupt", "cause"),
    [
        *[
            (f"a.{extension}", lambda contents: contents[:5000], "truncated")
            for extension in ["png", "jpg", "tif", "bmp", "webp"]
        ],
        ("a.png", lambda contents: contents[:900] + bytes(9) + contents[909:], "corrupt"),
        ("a.png", lambda _: b"", "empty"),
        ("a.gif", lambda contents: contents, "not an image in a supported format"),
        ("a.png", lambda _: encode_png(60_000, 60_000, 8, bytes(100)), "limit of 200 million"),
        ("a.png", lambda _: encode_png(2**31 - 1, 1, 8, bytes(100)), "limit"),
    ],
)
def test_a_bad_image_is_named_and_nothing_is_written(trompe, tmp_path, name, corrupt, cause):
    path = tmp_path / name
    Image.fromarray(make_noise()).save(path)
    path.write_bytes(corrupt(path.read_bytes()))
    arguments = ["features", name, "--model", "pixels", "--out", "a.npy"]
    result = capped(trompe, *arguments, cwd=tmp_path, status=2)
    assert name in result.stderr and cause in result.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_a_written_png_passes_zlibs_own_check(trompe, tmp_path):
    trompe("draw", "muller-lyer", "--size", 300, "--out", tmp_path / "a.png")
    Image.open(tmp_path / "a.png").verify()
    contents = (tmp_path / "a.png").read_bytes()
    assert len(zlib.decompress(contents[contents.index(b"IDAT") + 4 :])) == 300 * (1 + 300 * 3)
