"""Draws figures and marks into an array of pixels."""

import weakref
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any

import numpy as np
from OpenGL import GL

from signstudio.core.body.directions import normalised
from signstudio.core.scene.avatar import HANDS, REGION_OF_JOINT, Avatar, Region
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import Figure
from signstudio.core.scene.framing import WAIST
from signstudio.core.scene.mesh import Mesh
from signstudio.core.scene.opengl.context import offscreen_context
from signstudio.core.scene.opengl.objects import Program, ShadowMap, Table, Target, Texture, Triangles, UploadedPart

SAMPLES = 4
KEY_LIGHT = normalised(np.array([-0.3, 0.4, 0.87]))  # in the camera's axes
CONTOUR, WIDEST_CONTOUR = 1.0, 0.002  # pixels, and metres
SHADOW_PIXELS = 768
SHADOW_CASTERS = {Region.HEAD, Region.RIGHT_HAND, Region.LEFT_HAND}
MARGIN_STEPS = 16  # across a picture; few, so that a few sizes of target serve every frame
NARROW = 256  # pixels, below which a margin saves nothing
GHOST_OPACITY = {Region.HEAD: 0.1, Region.UPPER_ARMS: 0.2, Region.RIGHT_HAND: 0.45, Region.LEFT_HAND: 0.45}
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software")


class Renderer:
    """It belongs to the thread that made it. `drawing.renderer()` gives each thread its own."""

    def __init__(self) -> None:
        context = ExitStack()
        context.enter_context(offscreen_context())
        weakref.finalize(self, context.close)
        self.software = any(name in GL.glGetString(GL.GL_RENDERER).decode().lower() for name in _SOFTWARE)
        self._program = cache(Program)
        self._avatar, self._target = _Recent(_UploadedAvatar, 4), _Recent(Target, 16)
        self._skeleton, self._face = Table("skeleton"), Table("face", GL.GL_R32F)
        self._marks, self._shadow_map = Triangles(), ShadowMap(SHADOW_PIXELS)
        self._placed: Figure | None = None
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDepthFunc(GL.GL_LEQUAL)

    def draw(
        self,
        figure: Figure,
        camera: Camera,
        size: tuple[int, int],
        background: Sequence[float] | None,
        *,
        regions: Collection[Region] = tuple(Region),
        ghost: Figure | None = None,
        marks: Sequence[Mesh] = (),
        fine: bool = True,
    ) -> np.ndarray:
        """(height, width, 4) bytes, already multiplied by their opacity. With no `background`, that is clear.

        The `ghost` and then the `marks` are laid over the figure. `fine` adds smooth edges and shadows.
        """
        width, height = size
        if camera.anchor == "eyes":
            regions = set(regions) - {Region.HEAD, Region.TRUNK}  # they would fill the view
        to_picture = camera.projection(width, height) @ camera.view()
        to_picture[1] *= -1  # an image's rows run downwards
        uniforms = {"to_picture": to_picture, "to_camera": camera.axes(), "key_light": KEY_LIGHT}
        self._place(figure)
        if fine:
            uniforms["to_light"] = self._cast_shadows(figure, camera, SHADOW_CASTERS & set(regions))

        bounds = _bounds(figure, ghost, marks) if width > NARROW else []
        margin = min((_margin(*bound, camera, size) for bound in bounds), default=0)
        drawn = width - 2 * margin, height
        target = self._target(*drawn, SAMPLES if fine else 0)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target.id)
        GL.glViewport(-margin, 0, width, height)
        behind = np.round(255 * np.array((0, 0, 0, 0) if background is None else (*background, 1))).astype(np.uint8)
        GL.glClearColor(*(behind / 255).tolist())  # drivers round differently, which would show the margin's edge
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glFrontFace(GL.GL_CCW if camera.mirrored else GL.GL_CW)
        self._draw_parts(figure, regions, {"SHADOWS"} if fine else set(), uniforms | {"opacity": 1.0})
        self._draw_contours(figure, _contoured(figure, fine) & set(regions), camera.pixels_per_metre(*size), uniforms)
        GL.glEnable(GL.GL_BLEND)
        if ghost:
            self._draw_ghost(ghost, regions, uniforms)
        self._draw_marks(marks, to_picture)
        GL.glDisable(GL.GL_BLEND)
        return _padded(self._read(target, drawn, fine), margin, behind)

    def _place(self, figure: Figure) -> None:
        if figure is self._placed:  # a view and its close-ups show one figure
            return
        self._placed = figure
        self._skeleton.fill(np.concatenate([figure.matrices, figure.tints[:, None]], axis=1))
        self._face.fill(figure.face)

    def _draw_parts(
        self, figure: Figure, regions: Collection[Region], switches: set[str], uniforms: dict[str, Any]
    ) -> None:
        GL.glEnable(GL.GL_DEPTH_TEST)
        shadow_pass = "DEPTH_ONLY" in switches
        unused = {"MORPHS"} if shadow_pass or not figure.face.any() else set()
        for part in self._avatar(figure.avatar).parts:
            sheet = part.material.cutout or (part.material.two_sided and "CONTOUR" in switches)
            if part.has(regions) and not (sheet and switches & {"DEPTH_ONLY", "CONTOUR"}):
                (GL.glDisable if part.material.two_sided else GL.glEnable)(GL.GL_CULL_FACE)
                program = self._program("figure", (part.switches - unused) | switches)
                program.use(gloss=1 - part.material.roughness, **uniforms)
                part.draw(regions)

    def _cast_shadows(self, figure: Figure, camera: Camera, regions: Collection[Region]) -> np.ndarray:
        """Fill the shadow map, and return the matrix from the body's coordinates into it."""
        towards = KEY_LIGHT @ camera.axes()
        right = normalised(np.cross(camera.axes()[1], towards))
        axes = np.array([right / 0.8, np.cross(towards, right) / 0.8, -towards / 2])  # metres to each edge
        to_light = np.eye(4)
        to_light[:3, :3], to_light[:3, 3] = axes, -axes @ (0, -0.1, 0.1)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._shadow_map.id)
        GL.glViewport(0, 0, SHADOW_PIXELS, SHADOW_PIXELS)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glFrontFace(GL.GL_CW)  # the far sides cast, so that the near ones never shade themselves
        self._draw_parts(figure, regions, {"DEPTH_ONLY"}, {"to_picture": to_light})
        return to_light

    def _draw_contours(
        self, figure: Figure, regions: Collection[Region], pixels_per_metre: float, uniforms: dict[str, Any]
    ) -> None:
        """A thin, darker line around each finger: the far side of a slightly swollen hand."""
        width = min(CONTOUR / pixels_per_metre, WIDEST_CONTOUR)
        GL.glCullFace(GL.GL_FRONT)
        self._draw_parts(figure, regions, {"CONTOUR"}, uniforms | {"contour": width})
        GL.glCullFace(GL.GL_BACK)

    def _draw_ghost(self, ghost: Figure, regions: Collection[Region], uniforms: dict[str, Any]) -> None:
        """Drawn for its depth first, so that only its nearest surface shows."""
        self._place(ghost)
        shown = GHOST_OPACITY.keys() & regions
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        self._draw_parts(ghost, shown, set(), uniforms | {"opacity": 0.0})
        for region in shown:
            self._draw_parts(ghost, [region], set(), uniforms | {"opacity": GHOST_OPACITY[region]})

    def _draw_marks(self, marks: Sequence[Mesh], to_picture: np.ndarray) -> None:
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_CULL_FACE)
        for mark in (mark for mark in marks if len(mark.faces)):
            self._program("mark", ()).use(to_picture=to_picture)
            self._marks.fill([mark.vertices, mark.colours], mark.faces)
            self._marks.draw(0, len(mark.faces))

    def _read(self, target: Target, size: tuple[int, int], multisampled: bool) -> np.ndarray:
        if multisampled:
            plain = self._target(*size, 0)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, target.id)
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, plain.id)
            GL.glBlitFramebuffer(0, 0, *size, 0, 0, *size, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, plain.id)
        pixels = np.empty((size[1], size[0], 4), np.uint8)
        GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels.data)
        return pixels


class _UploadedAvatar:
    def __init__(self, avatar: Avatar) -> None:
        materials = {part.material for part in avatar.parts}
        self._textures = {each: Texture(each.texture) for each in materials if each.texture is not None}
        regions = REGION_OF_JOINT[avatar.joint_of_bone]
        self.parts = [UploadedPart(part, regions, self._textures.get(part.material)) for part in avatar.parts]

    def delete(self) -> None:
        for part in self.parts:
            part.delete()
        for texture in self._textures.values():
            texture.delete()


class _Recent:
    """Makes objects on demand, and deletes the one longest unused when there are too many."""

    def __init__(self, make: Callable[..., Any], most: int) -> None:
        self._make, self._most, self._kept = make, most, dict[Hashable, Any]()

    def __call__(self, *key: Hashable) -> Any:
        self._kept[key] = self._kept.pop(key, None) or self._make(*key)
        if len(self._kept) > self._most:
            self._kept.pop(next(iter(self._kept))).delete()
        return self._kept[key]


def _contoured(figure: Figure, fine: bool) -> set[Region]:
    """Both hands, or in a quick picture only those that could be lost against the face or each other."""
    if fine:
        return set(HANDS.values())
    raised = {region for side, region in HANDS.items() if figure.joints[side.hand, 1].max() > WAIST[1]}
    return raised if figure.avatar.bare_hands else set()


def _bounds(figure: Figure, ghost: Figure | None, marks: Sequence[Mesh]) -> list[tuple[np.ndarray, np.ndarray | float]]:
    """Points, and the distances around them within which everything lies."""
    figures = [(each.joints, each.avatar.reach) for each in (figure, ghost) if each]
    return [*figures, *((mark.vertices, 0.0) for mark in marks if len(mark.faces))]


def _margin(points: np.ndarray, reach: np.ndarray | float, camera: Camera, size: tuple[int, int]) -> int:
    """Pixels on each side that nothing reaches. Without a GPU, empty pixels cost as much as the figure."""
    x, _, distance = camera.project(points, *size).T
    flesh = reach * camera.pixels_per_metre(*size) * camera.distance / distance
    empty = size[0] / 2 - (np.abs(x - size[0] / 2) + flesh).max()
    step = size[0] // MARGIN_STEPS
    return int(np.clip(empty // step, 0, MARGIN_STEPS // 2 - 1)) * step


def _padded(pixels: np.ndarray, margin: int, colour: np.ndarray) -> np.ndarray:
    if not margin:
        return pixels
    whole_pixel = colour.view(np.uint32)[0]
    padded = np.pad(pixels.view(np.uint32), ((0, 0), (margin, margin), (0, 0)), constant_values=whole_pixel)
    return padded.view(np.uint8)
