import gc
import threading

import av
import numpy as np
import pytest

from signstudio.app.window.state import recorder
from signstudio.core.formats import video, webcam
from tests.window.user import User


@pytest.fixture
def user(qtbot, monkeypatch, tmp_path_factory, caplog):
    threads = set(threading.enumerate())
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # for training runs, which leave the window a core
    gc.freeze()
    gc.disable()  # as in the product, Qt's objects must not be collected on a worker's thread
    try:
        user = User(qtbot, monkeypatch, tmp_path_factory.mktemp("home"))
        yield user
        user.quit()
    finally:
        gc.collect()
        gc.unfreeze()
        gc.enable()
    assert set(threading.enumerate()) <= threads
    assert not [record for record in caplog.get_records("call") if record.name.startswith("signstudio")]


@pytest.fixture
def camera(tmp_path_factory, monkeypatch):
    """A stand-in that plays a film, which grows brighter by four levels a frame at 25 frames a second."""
    path = tmp_path_factory.mktemp("camera") / "camera.mp4"
    frames = [av.VideoFrame.from_ndarray(np.full((48, 64, 3), 4 * n, np.uint8), format="rgb24") for n in range(60)]
    webcam.write_video(path, [webcam.Picture(n / 25, frame) for n, frame in enumerate(frames)])
    monkeypatch.setenv(webcam.STAND_IN, str(path))
    monkeypatch.setattr(recorder, "COUNTDOWN", 0.4)
    monkeypatch.setattr(video, "check_tracker", lambda: None)
    return path
