"""Watches a camera in the background, and records from it after a countdown."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, dropwhile, takewhile
from pathlib import Path

import numpy as np
from av.video.reformatter import VideoReformatter
from PySide6.QtCore import QObject, Signal

from signstudio.app.window.state.worker import Worker
from signstudio.core.formats.webcam import Picture, Webcam, write_video
from signstudio.core.support.errors import InputError, blame
from signstudio.core.support.progress import report

COUNTDOWN = 3.0  # seconds
PREVIEW_WIDTH = 560  # pixels


class Recorder(QObject):
    """All times are on the camera's clock, so a slow machine cannot shorten a recording."""

    recorded = Signal(object)  # the video's path
    failed = Signal(str)

    def __init__(self, parent: QObject, folder: Path) -> None:
        super().__init__(parent)
        self.folder, self.worker = folder, Worker(self)
        self.preview: np.ndarray | None = None  # the latest picture
        self.now = 0.0
        self.take: tuple[float, float] | None = None  # when the recording starts and ends

    def watch(self, camera: Webcam) -> None:
        self.worker.cancel()
        self.preview = self.take = None
        self.worker.submit(lambda: self._record(camera), self.recorded.emit, self._fail)

    def start(self, seconds: float) -> None:
        self.take = self.now + COUNTDOWN, self.now + COUNTDOWN + seconds

    def stop(self) -> None:
        """During the countdown, this calls the recording off."""
        if take := self.take:
            self.take = (take[0], self.now) if self.now > take[0] else None

    def close(self) -> None:
        self.worker.close()

    def _record(self, camera: Webcam) -> Path:
        with closing(camera.pictures()) as pictures:
            begun = dropwhile(self._is_early, self._shown(pictures, camera))
            first = next(begun)
            path = self.folder / f"recording-{time.strftime('%Y-%m-%d-%H%M%S')}.mp4"
            with blame(path):
                self.folder.mkdir(parents=True, exist_ok=True)
                write_video(path, chain([first], takewhile(self._is_in_time, begun)))
        return path

    def _shown(self, pictures: Iterator[Picture], camera: Webcam) -> Iterator[Picture]:
        converter = VideoReformatter()
        for picture in pictures:
            report("Recording", 0)  # where closing takes effect
            height = round(PREVIEW_WIDTH * picture.frame.height / picture.frame.width)
            self.now = picture.seconds
            self.preview = converter.reformat(picture.frame, PREVIEW_WIDTH, height, "rgb24").to_ndarray()
            yield picture
        raise InputError(f"{camera.title} has stopped giving pictures.")

    def _is_early(self, picture: Picture) -> bool:
        return not (take := self.take) or picture.seconds < take[0]

    def _is_in_time(self, picture: Picture) -> bool:
        return (take := self.take) is not None and picture.seconds < take[1]

    def _fail(self, message: str) -> None:
        self.preview = self.take = None
        self.failed.emit(message)
