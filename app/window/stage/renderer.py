"""Draws meshes into an image with OpenGL.

An OpenGL widget would have the whole window composed through OpenGL at every frame. Without a GPU that takes more
than twice as long as drawing off the screen and showing the image in a plain widget.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLFramebufferObjectFormat,
    QOpenGLShader,
    QOpenGLShaderProgram,
)
from shiboken6 import VoidPtr

from signstudio.app.window.widgets.theme import rgb
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.mesh import Mesh

SAMPLES = 4
MARGIN_STEP = 32  # pixels; coarse, so that a few sizes of target serve every frame
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "gdi generic")
# OpenGL's constants, which Qt's binding leaves out.
_RENDERER, _FLOAT, _UNSIGNED_INT, _TRIANGLES = 0x1F01, 0x1406, 0x1405, 4
_COLOUR, _DEPTH, _DEPTH_TEST, _NOT_FARTHER = 0x4000, 0x100, 0xB71, 0x203
_CULL_FACE, _CW, _CCW = 0xB44, 0x900, 0x901
_BLEND, _ONE, _ALPHA, _REST = 0xBE2, 1, 0x302, 0x303
_SHADERS = {
    QOpenGLShader.ShaderTypeBit.Vertex: """
        uniform highp mat4 matrix; attribute highp vec3 place; attribute lowp vec4 colour; varying lowp vec4 shade;
        void main() { gl_Position = matrix * vec4(place, 1.0); shade = colour; }""",
    QOpenGLShader.ShaderTypeBit.Fragment: "varying lowp vec4 shade; void main() { gl_FragColor = shade; }",
}

_OPAQUE = {  # such images are copied to the screen rather than blended
    QImage.Format.Format_ARGB32_Premultiplied: QImage.Format.Format_RGB32,
    QImage.Format.Format_RGBA8888_Premultiplied: QImage.Format.Format_RGBX8888,
}


class Renderer:
    """One serves every view of a window. Where OpenGL is missing, `available` is false."""

    def __init__(self) -> None:
        self._context, self._surface = QOpenGLContext(), QOffscreenSurface()
        self._surface.create()
        self.available = self._context.create() and self._context.makeCurrent(self._surface) and self._prepare()
        self._target = lru_cache(12)(_make_target)

    def _prepare(self) -> bool:
        self._gl, self._program = self._context.functions(), QOpenGLShaderProgram()
        self.software = any(name in str(self._gl.glGetString(_RENDERER)).lower() for name in _SOFTWARE)
        kinds = QOpenGLBuffer.Type
        self._buffers = [QOpenGLBuffer(kind) for kind in (kinds.VertexBuffer, kinds.VertexBuffer, kinds.IndexBuffer)]
        for location, name in enumerate(("place", "colour")):
            self._program.bindAttributeLocation(name, location)
        compiled = all(self._program.addShaderFromSourceCode(*shader) for shader in _SHADERS.items())
        return compiled and self._program.link() and all(buffer.create() for buffer in self._buffers)

    def draw(
        self,
        solid: Mesh,
        glassy: Sequence[Mesh],
        marks: Sequence[Mesh],
        camera: Camera,
        size: QSize,
        background: str,
        smooth: bool,
    ) -> QImage:
        """`glassy` bodies and then `marks` are blended over the `solid` one. Empty sides are left off, alike."""
        matrix = camera.projection(size.width(), size.height()) @ camera.view()
        matrix[1] *= -1  # an image's rows run downwards
        margin = min(_margin(mesh, matrix, size.width()) for mesh in (solid, *glassy, *marks))
        self._context.makeCurrent(self._surface)
        gl, target = self._gl, self._target(size.width() - 2 * margin, size.height(), SAMPLES * smooth)
        target.bind()
        gl.glViewport(-margin, 0, size.width(), size.height())
        gl.glClearColor(*rgb(background), 1)
        gl.glClear(_COLOUR | _DEPTH)
        self._program.bind()
        self._program.setUniformValue(self._program.uniformLocation("matrix"), QMatrix4x4(*matrix.flat))
        gl.glFrontFace(_CCW if camera.mirrored else _CW)
        gl.glBlendFuncSeparate(_ALPHA, _REST, 0, _ONE)
        gl.glDepthFunc(_NOT_FARTHER)
        self._switch(_DEPTH_TEST, _CULL_FACE)
        self._draw(solid)
        self._switch(_DEPTH_TEST, _CULL_FACE, _BLEND)
        for mesh in glassy:  # drawn for its depth first, so that only its nearest surface shows
            gl.glClear(_DEPTH)
            for shown in (0, 1):
                gl.glColorMask(shown, shown, shown, shown)
                self._draw(mesh)
        self._switch(_BLEND)
        for mesh in marks:
            self._draw(mesh)
        image = target.toImage(False)
        image.reinterpretAsFormat(_OPAQUE.get(image.format(), image.format()))
        return image

    def close(self) -> None:
        if self.available:
            self._context.makeCurrent(self._surface)
            self._target.cache_clear()
            self._context.doneCurrent()

    def _switch(self, *wanted: int) -> None:
        for feature in (_DEPTH_TEST, _CULL_FACE, _BLEND):
            (self._gl.glEnable if feature in wanted else self._gl.glDisable)(feature)

    def _draw(self, mesh: Mesh) -> None:
        arrays = mesh.vertices, mesh.colours, mesh.faces
        for location, (buffer, values) in enumerate(zip(self._buffers, arrays, strict=True)):
            buffer.bind()
            buffer.allocate(values.tobytes(), values.nbytes)
            if values is not mesh.faces:
                self._program.enableAttributeArray(location)
                self._program.setAttributeBuffer(location, _FLOAT, 0, values.shape[1])
        self._gl.glDrawElements(_TRIANGLES, mesh.faces.size, _UNSIGNED_INT, VoidPtr(0))  # type: ignore[arg-type]


def _margin(mesh: Mesh, matrix: np.ndarray, width: int) -> int:
    """Pixels on each side that a mesh does not reach."""
    if width < 8 * MARGIN_STEP:
        return 0
    rows = matrix[[0, 3]].astype(np.float32)
    across, depth = rows[:, :3] @ mesh.vertices.T + rows[:, 3:]
    reach = np.max(np.abs(across) / np.maximum(depth, 1e-6), initial=0)
    return max(int((1 - min(reach, 1)) * width / 2 - 2) // MARGIN_STEP * MARGIN_STEP, 0)


def _make_target(width: int, height: int, samples: int) -> QOpenGLFramebufferObject:
    kind = QOpenGLFramebufferObjectFormat()
    kind.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
    kind.setSamples(samples)
    return QOpenGLFramebufferObject(width, height, kind)
