import gc
import threading

import pytest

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
