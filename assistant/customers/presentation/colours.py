"""A palette from the shop's one colour, in which text can be read whatever that colour is."""

from dataclasses import dataclass

Rgb = tuple[int, ...]

DEFAULT = "#1f5c4d"
LEAST_CONTRAST = 4.6  # WCAG asks for 4.5, and colours are rounded.
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
_LIGHT_GROUND, _DARK_SURFACE = (0xF6, 0xF4, 0xEF), (0x20, 0x24, 0x22)  # As in timeline.css.


@dataclass(frozen=True)
class Palette:
    colour: str  # As #rrggbb.

    @property
    def text_on_it(self) -> str:
        return _hex(max(_WHITE, _BLACK, key=lambda ink: contrast(ink, rgb_of(self.colour))))

    @property
    def stylesheet(self) -> str:
        """Filled shapes keep the colour itself. Text and outlines get the nearest shade that stands out."""
        colour = rgb_of(self.colour)
        light_wash, dark_wash = _mix(_WHITE, colour, 0.1), _mix(_DARK_SURFACE, colour, 0.1)
        light = _readable(colour, _BLACK, on=(light_wash, _LIGHT_GROUND))
        dark = _readable(colour, _WHITE, on=(dark_wash, _DARK_SURFACE))
        variables = {
            "fill": self.colour,
            "on-fill": self.text_on_it,
            "brand": f"light-dark({_hex(light)}, {_hex(dark)})",
            "on-brand": "light-dark(#ffffff, #000000)",
            "brand-wash": f"light-dark({_hex(light_wash)}, {_hex(dark_wash)})",
        }
        return ":root {\n" + "".join(f"  --{name}: {value};\n" for name, value in variables.items()) + "}\n"


def rgb_of(colour: str) -> Rgb:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def contrast(one: Rgb, other: Rgb) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: Rgb, towards: Rgb, *, on: tuple[Rgb, ...]) -> Rgb:
    shades = (_mix(colour, towards, step / 50) for step in range(51))
    return next(shade for shade in shades if all(contrast(shade, ground) >= LEAST_CONTRAST for ground in on))


def _mix(base: Rgb, added: Rgb, share: float) -> Rgb:
    return tuple(round(one + (other - one) * share) for one, other in zip(base, added, strict=True))


def _luminance(colour: Rgb) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in (v / 255 for v in colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _hex(colour: Rgb) -> str:
    return f"#{bytes(colour).hex()}"
