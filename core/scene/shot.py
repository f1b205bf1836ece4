"""Paints the scene into an image, with no display or graphics driver."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.audit import Audit, audit
from signstudio.core.refiner.refine import refine
from signstudio.core.scene.arcs import violation_arcs
from signstudio.core.scene.camera import NEAR, Camera
from signstudio.core.scene.figure import BACKGROUND, figure
from signstudio.core.scene.mesh import Mesh
from signstudio.core.support.errors import InputError

OVERSAMPLING = 2
# Pillow's own font has little beyond English, so the first of these that the system has is used.
_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "msyh.ttc", "Arial Unicode.ttf", "DejaVuSans.ttf", "arial.ttf")


class Pairing(NamedTuple):
    """Another clip to show on the left."""

    titles: tuple[str, str]
    report: Audit
    frame_at: Callable[[int], int]  # its frame for each of the right clip's


@dataclass(frozen=True)
class Shot:
    camera: Camera = field(default_factory=Camera)
    compare: bool = False  # refiner off and on, side by side
    height: int = 600  # pixels
    frame: int | None = None  # for a still; by default the middle of the first sign
    pairing: Pairing | None = None  # what to compare with, in place of the refiner off

    def __post_init__(self) -> None:
        if not 64 <= self.height <= 4320:
            raise InputError(f"a picture is 64 to 4320 pixels high, not {self.height}")

    def panes(self, clip: Clip) -> list[tuple[str, Audit]]:
        if not self.compare:
            return [("", audit(clip))]
        if self.pairing:
            return list(zip(self.pairing.titles, (self.pairing.report, audit(clip)), strict=True))
        refined = clip if clip.raw is not None else refine(clip, limits=clip.limits or "paper")
        title = f"Refiner: {refined.settings.get('refiner', 'on')}"
        return [("Refiner off", audit(refined.unrefined())), (title, audit(refined))]

    def paint(self, panes: list[tuple[str, Audit]], moment: int) -> Image.Image:
        width, height = self.height * 5 // 12 * 2, self.height // 2 * 2  # video codecs want even sizes
        picture = Image.new("RGB", (width * len(panes), height))
        for place, (title, report) in enumerate(panes):
            frame = self.pairing.frame_at(moment) if self.pairing and place < len(panes) - 1 else moment
            size = (width * OVERSAMPLING, height * OVERSAMPLING)
            pane = Image.new("RGB", size, tuple(round(255 * channel) for channel in BACKGROUND))
            camera = self.camera.following(report.clip.joints[frame])
            _paint_solid(ImageDraw.Draw(pane), figure(report.clip, frame, camera), camera, size)
            _paint_overlay(ImageDraw.Draw(pane, "RGBA"), violation_arcs(report, frame).mesh(camera), camera, size)
            pane, font = pane.reduce(OVERSAMPLING), _font(max(height // 30, 8))
            pen, span = ImageDraw.Draw(pane), report.clip.span_at(frame)
            if title:
                broken = np.count_nonzero(report.violations[frame])
                pen.text((height // 50, height // 60), f"{title} ({broken} broken)", "white", font)
            if span:
                pen.text((width / 2, height * 0.98), " ".join(span.label.split()), "white", font, "ms")
            picture.paste(pane, (place * width, 0))
        return picture


def _triangles(mesh: Mesh, camera: Camera, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    colours = (mesh.colours[mesh.faces].mean(axis=1) * 255).astype(int)
    return camera.project(mesh.vertices, *size)[mesh.faces], colours


def _paint_solid(pen: ImageDraw.ImageDraw, mesh: Mesh, camera: Camera, size: tuple[int, int]) -> None:
    """The triangles that face the camera, the farthest first."""
    corners, colours = _triangles(mesh, camera, size)
    (ax, ay, _), (bx, by, _) = (corners[:, 1:] - corners[:, :1]).transpose(1, 2, 0)
    facing = np.flatnonzero(((ax * by < ay * bx) != camera.mirrored) & (corners[..., 2].min(axis=1) > NEAR))
    order = facing[np.argsort(-corners[facing, :, 2].sum(axis=1))]
    inks = colours[order, :3] @ [1, 1 << 8, 1 << 16]
    for outline, ink in zip(corners[order, :, :2].reshape(-1, 6).tolist(), inks.tolist(), strict=True):
        pen.polygon(outline, ink)


def _paint_overlay(pen: ImageDraw.ImageDraw, mesh: Mesh, camera: Camera, size: tuple[int, int]) -> None:
    corners, colours = _triangles(mesh, camera, size)
    for outline, colour in zip(corners[..., :2].reshape(-1, 6).tolist(), colours.tolist(), strict=True):
        pen.polygon(outline, tuple(colour))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)
