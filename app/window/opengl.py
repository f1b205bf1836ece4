"""Asks what OpenGL the machine has."""

from OpenGL import GL
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext

SAMPLES = 4
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "gdi generic")


def samples_to_use(still: bool) -> int | None:
    """Samples a pixel, or None without OpenGL. With no GPU, smooth edges cost too many frames unless all is `still`."""
    if QGuiApplication.platformName() in ("offscreen", "minimal"):  # a context may exist, but no widget can use it
        return None
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return None
    renderer = str(context.functions().glGetString(int(GL.GL_RENDERER))).lower()
    context.doneCurrent()
    return SAMPLES if still or not any(name in renderer for name in _SOFTWARE) else 0
