"""An OpenGL 3.3 context that needs no window."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any


def offscreen_context() -> AbstractContextManager[Any]:
    """It is current on the thread that enters it."""
    if sys.platform == "darwin":
        from OpenGL.CGL import headless_context

        return headless_context("core4")
    if sys.platform == "win32":
        from OpenGL.WGL.offscreen import headless_context

        return headless_context(1, 1)
    return _egl_context()


@contextmanager
def _egl_context() -> Iterator[None]:
    from OpenGL import EGL

    display = _egl_display()
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    wanted = [
        *(EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3),
        *(EGL.EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL.EGL_NONE),
    ]
    context = EGL.eglCreateContext(display, EGL.EGLConfig(), EGL.EGL_NO_CONTEXT, (EGL.EGLint * len(wanted))(*wanted))
    if not context or not EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context):
        raise RuntimeError("the driver offers no OpenGL 3.3")
    try:
        yield
    finally:
        EGL.eglDestroyContext(display, context)


def _egl_display() -> Any:
    """That of the first device that starts, with graphics cards before software."""
    from OpenGL import EGL
    from OpenGL.EGL.devices import devices
    from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT
    from OpenGL.EGL.EXT.platform_device import EGL_PLATFORM_DEVICE_EXT
    from OpenGL.error import Error

    for device in sorted(devices(), key=lambda device: device.software):
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device.handle, None)
        try:
            if EGL.eglInitialize(display, None, None):
                return display
        except Error:
            continue
    raise RuntimeError("EGL found no device")
