"""Text that is burned into pictures."""

from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

# Pillow's own font has little beyond English, so the first of these that the system has is used.
_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "msyh.ttc", "Arial Unicode.ttf", "DejaVuSans.ttf", "arial.ttf")
_PLATE = (16, 18, 24, 205)
LINE_HEIGHT = 1.3  # of the letters' size


@lru_cache(16)
def plate(text: str, size: int) -> Image.Image:
    """White lines of text on a dark backing, which reads on any background."""
    font, lines = _font(size), text.split("\n")
    width = round(max(font.getlength(line) for line in lines)) + size
    picture = Image.new("RGBA", (width, plate_height(len(lines), size)))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((0, 0, width - 1, picture.height - 1), size // 5, _PLATE)
    for number, line in enumerate(lines):
        pen.text((width / 2, size * (0.15 + LINE_HEIGHT * (number + 0.5))), line, "white", font, "mm")
    return picture


def plate_height(lines: int, size: int) -> int:
    return round(size * (0.3 + LINE_HEIGHT * lines))


def wrapped(text: str, size: int, width: int) -> list[str]:
    """Lines that fit a plate of that width. They break at spaces, or anywhere in writing that has none."""
    font, lines, line = _font(size), [], ""
    for letter in text:
        line += letter
        if font.getlength(line.rstrip()) > width - size and len(line) > 1:
            kept, space, rest = line.rpartition(" ")
            lines.append(kept if space else line[:-1])
            line = rest if space else letter
    return [*lines, line]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
