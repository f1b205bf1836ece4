"""The things that live in OpenGL: programs, targets, and the arrays of an avatar's parts."""

from collections.abc import Collection, Sequence
from ctypes import c_void_p
from functools import cache
from pathlib import Path

import numpy as np
from OpenGL import GL
from OpenGL.GL.shaders import compileProgram, compileShader

from signstudio.core.body.face import FACE_NAMES
from signstudio.core.scene.avatar import Part, Region
from signstudio.core.support.errors import InputError

UNITS = {"picture": 0, "shadow_map": 1, "skeleton": 2, "morphs": 3, "face": 4}  # of the shaders' samplers
SLIGHTEST_MORPH = 2e-4  # metres


class Program:
    def __init__(self, name: str, switches: Collection[str]) -> None:
        header = "#version 330 core\n" + "".join(f"#define {switch}\n" for switch in switches)
        shaders = [
            compileShader(header + Path(__file__).with_name(f"{name}.{stage}.glsl").read_text(), kind)
            for stage, kind in (("vert", GL.GL_VERTEX_SHADER), ("frag", GL.GL_FRAGMENT_SHADER))
        ]
        self._id = int(compileProgram(*shaders, validate=False))
        self._location = cache(lambda uniform: GL.glGetUniformLocation(self._id, uniform))
        GL.glUseProgram(self._id)
        for sampler, unit in UNITS.items():
            GL.glUniform1i(self._location(sampler), unit)

    def use(self, **uniforms: float | np.ndarray) -> None:
        GL.glUseProgram(self._id)
        for name, value in uniforms.items():
            if (location := self._location(name)) < 0:
                continue
            if not isinstance(value, np.ndarray):
                GL.glUniform1f(location, value)
            elif value.ndim == 1:
                GL.glUniform3f(location, *value.tolist())
            else:
                set_matrix = GL.glUniformMatrix3fv if len(value) == 3 else GL.glUniformMatrix4fv
                set_matrix(location, 1, True, np.ascontiguousarray(value, np.float32).data)


class Target:
    """Somewhere to draw, with colour and depth."""

    def __init__(self, width: int, height: int, samples: int) -> None:
        self.id, self._buffers = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(2)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        layers = (GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0), (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT)
        for buffer, (kind, attachment) in zip(self._buffers, layers, strict=True):
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, kind, width, height)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            self.delete()
            raise InputError(f"the graphics driver cannot draw a picture of {width} by {height} pixels")

    def delete(self) -> None:
        GL.glDeleteFramebuffers(1, [self.id])
        GL.glDeleteRenderbuffers(2, self._buffers)


class ShadowMap:
    def __init__(self, size: int) -> None:
        self.size, self.id, depth = size, GL.glGenFramebuffers(1), GL.glGenTextures(1)
        _bind("shadow_map", GL.GL_TEXTURE_2D, depth)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_DEPTH_COMPONENT32F, size, size, 0, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, None
        )
        for setting, value in (
            (GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR),
            (GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE),
            (GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE),
            (GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE),
        ):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, value)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, depth, 0)
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)


class Table:
    """Numbers that a shader looks up by their index."""

    def __init__(self, sampler: str, kind: int = GL.GL_RGBA32F) -> None:
        self._sampler, self._kind = sampler, kind
        self._buffer, self._texture = GL.glGenBuffers(1), GL.glGenTextures(1)

    def fill(self, values: np.ndarray) -> None:
        _upload(GL.GL_TEXTURE_BUFFER, self._buffer, values, np.float32)
        self.bind()
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, self._kind, self._buffer)

    def bind(self) -> None:
        _bind(self._sampler, GL.GL_TEXTURE_BUFFER, self._texture)

    def delete(self) -> None:
        GL.glDeleteTextures([self._texture])
        GL.glDeleteBuffers(1, [self._buffer])


class Triangles:
    def __init__(self) -> None:
        self._array, self._buffers = GL.glGenVertexArrays(1), GL.glGenBuffers(2)

    def fill(self, attributes: Sequence[np.ndarray], faces: np.ndarray) -> None:
        """`attributes` are in the order of the shader's locations."""
        GL.glBindVertexArray(self._array)
        _upload(GL.GL_ARRAY_BUFFER, self._buffers[0], np.hstack(attributes), np.float32)
        _upload(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[1], faces, np.uint32)
        starts = np.cumsum([0, *(4 * attribute.shape[1] for attribute in attributes)]).tolist()
        for location, attribute in enumerate(attributes):
            GL.glEnableVertexAttribArray(location)
            start = c_void_p(starts[location])
            GL.glVertexAttribPointer(location, attribute.shape[1], GL.GL_FLOAT, False, starts[-1], start)

    def draw(self, start: int, stop: int) -> None:
        if stop > start:
            GL.glBindVertexArray(self._array)
            GL.glDrawElements(GL.GL_TRIANGLES, 3 * (stop - start), GL.GL_UNSIGNED_INT, c_void_p(12 * start))

    def delete(self) -> None:
        GL.glDeleteVertexArrays(1, [self._array])
        GL.glDeleteBuffers(2, self._buffers)


class Texture:
    def __init__(self, pixels: np.ndarray) -> None:
        self._id, (height, width, _) = GL.glGenTextures(1), pixels.shape
        self.bind()
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels.tobytes()
        )
        GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)

    def bind(self) -> None:
        _bind("picture", GL.GL_TEXTURE_2D, self._id)

    def delete(self) -> None:
        GL.glDeleteTextures([self._id])


class UploadedPart:
    """Its faces are sorted by region, so that any region can be drawn alone."""

    def __init__(self, part: Part, region_of_bone: np.ndarray, texture: Texture | None) -> None:
        self.material, self._texture = part.material, texture
        self._triangles, self._morphs = Triangles(), Table("morphs")
        regions = region_of_bone[part.main_bones][part.faces].max(axis=1)
        order = np.argsort(regions, kind="stable")
        self._starts = np.searchsorted(regions[order], range(len(Region) + 1)).tolist()

        strongest_first = np.argsort(-part.weights, axis=1)
        bones, weights = (np.take_along_axis(each, strongest_first, axis=1) for each in (part.bones, part.weights))
        uv = np.zeros((len(bones), 2)) if part.uv is None else part.uv
        entries, ranges = _morph_entries(part)
        self._morphs.fill(entries)
        attributes = part.vertices, part.normals, bones, weights, part.colours, uv, ranges
        self._triangles.fill(attributes, part.faces[order])
        needs = {
            "RIGID": not weights[:, 1].any(),
            "MORPHS": ranges.any(),
            "TEXTURED": texture is not None,
            "CUTOUT": part.material.cutout,
        }
        self.switches = frozenset(switch for switch, needed in needs.items() if needed)

    def has(self, regions: Collection[Region]) -> bool:
        return any(self._starts[region] < self._starts[region + 1] for region in regions)

    def draw(self, regions: Collection[Region]) -> None:
        if self._texture:
            self._texture.bind()
        if "MORPHS" in self.switches:
            self._morphs.bind()
        for region in sorted(regions, reverse=True):  # hands first, since they hide what is behind them
            self._triangles.draw(self._starts[region], self._starts[region + 1])

    def delete(self) -> None:
        self._triangles.delete()
        self._morphs.delete()


def _morph_entries(part: Part) -> tuple[np.ndarray, np.ndarray]:
    """An entry for each expression that moves each vertex, and each vertex's range of them."""
    owners, entries = [np.zeros(0, int)], [np.zeros((0, 8), np.float32)]
    for name, moves in part.morphs.items():
        moved = np.flatnonzero(np.abs(moves[:, :3]).max(axis=1) > SLIGHTEST_MORPH)
        number = np.full((len(moved), 1), FACE_NAMES.index(name))
        owners.append(moved)
        entries.append(np.hstack([moves[moved, :3], number, moves[moved, 3:], number]))
    owner = np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    starts = np.searchsorted(owner[order], np.arange(len(part.vertices) + 1))
    return np.concatenate(entries)[order], np.column_stack([starts[:-1], starts[1:]])


def _bind(sampler: str, kind: int, texture: int) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + UNITS[sampler])
    GL.glBindTexture(kind, texture)


def _upload(kind: int, buffer: int, values: np.ndarray, dtype: type) -> None:
    data = (values if values.size else np.zeros(4)).astype(dtype, copy=False).tobytes()
    GL.glBindBuffer(kind, buffer)
    GL.glBufferData(kind, len(data), data, GL.GL_DYNAMIC_DRAW)
