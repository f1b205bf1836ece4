"""Moves and turns by handle. Only the frame in view is worked out while dragging; the sentence follows on release."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from signstudio.app.window.state.corrector import Corrector
from signstudio.core.body.skeleton import FINGERS, Side
from signstudio.core.clip.clip import Clip
from signstudio.core.projects.rendering import Rendering
from signstudio.core.refiner.refine import refine
from signstudio.core.sentences.corrections.kinds import Correction, Move, Turn
from signstudio.core.sentences.corrections.shapes import reshaped
from signstudio.core.sentences.sentence import Sentence

PARTS = ("wrist", "palm", "elbow", *FINGERS)  # that have a handle; the palm's turns the hand


def joint_of(side: Side, part: str) -> int:
    if part in FINGERS:
        return side.finger(part, 3)
    return side.elbow if part == "elbow" else side.wrist


@dataclass
class _Gesture:
    """It lasts for as long as one handle is worked on in one frame, so several drags of it make one correction."""

    handle: tuple[object, ...]
    # The frame in view, without this correction and before the refiner. Then the one in which the hand is highest,
    # since a hand that hangs throughout is moved in another way.
    poses: Clip
    earlier: list[Correction]
    kept: Move | Turn  # as of the last release
    sentence: Sentence  # likewise


class Dragging(QObject):
    previewed = Signal()

    def __init__(self, corrector: Corrector) -> None:
        super().__init__(corrector)
        self.corrector, self.session = corrector, corrector.session
        self.preview: Clip | None = None  # one frame, shown until the rendering has caught up
        self._gesture: _Gesture | None = None
        self._pending: Move | Turn | None = None  # while the button is down
        self.session.changed.connect(self._follow)
        corrector.playhead.moved.connect(self._follow)

    @property
    def held(self) -> bool:
        return self._pending is not None

    @property
    def _is_posed(self) -> bool:
        """A key pose is one pose, which its middle frame shows best."""
        return self.session.item is not None and self.session.item.kind == "pose"

    def begin(self) -> bool:
        """Take hold of the corrector's chosen handle, if it has one."""
        corrector, rendering = self.corrector, self.corrector.rendering
        if not (rendering and corrector.has_handles and corrector.part):
            return False
        if self._gesture is None or not self._is_current(self._gesture):
            self._gesture = self._new_gesture(rendering)
        self._pending = self._gesture.kept
        return True

    def drag(self, by: np.ndarray) -> None:
        """`by` is counted from `begin`: metres, or for the palm a rotation vector in degrees."""
        if not (self.held and (gesture := self._gesture)):
            return
        pose, kept = gesture.poses.at(slice(1)), gesture.kept
        in_all = _both_turns(kept.by, by) if isinstance(kept, Turn) else _rounded((kept.by + by).clip(-2, 2))
        wanted = kept.changed(by=in_all)
        joints = reshaped(gesture.poses, wanted, np.ones(2)).joints[:1]
        if isinstance(wanted, Move):  # a pull past the arm's reach would stretch it out in every frame
            wanted = wanted.changed(by=_rounded((joints - pose.joints)[0, joint_of(wanted.side, wanted.joint)]))
        self._pending, self.preview = wanted, refine(replace(pose, joints=joints), self.session.sentence.refinement)
        self.previewed.emit()

    def end(self, gradual: bool = False) -> None:
        gesture, made, self._pending = self._gesture, self._pending, None
        if gesture and made and made != gesture.kept:
            name = "turning the palm" if isinstance(made, Turn) else f"moving the {made.joint}"
            preview = self.preview
            corrections = [*gesture.earlier, made] if any(made.by) else gesture.earlier  # or it was put back
            self.corrector.store(corrections, name, gradual)
            self.corrector.choose(len(gesture.earlier))
            gesture.kept, gesture.sentence = made, self.session.sentence
            self._gesture, self.preview = gesture, preview
            self.previewed.emit()
        self._follow()

    def cancel(self) -> None:
        self._pending = None
        self._show_rendering()

    def nudge(self, by: np.ndarray) -> None:
        if not self.held and self.begin():
            self.drag(by)
            self.end(gradual=True)

    def _new_gesture(self, rendering: Rendering) -> _Gesture:
        corrector, clip, (start, end) = self.corrector, rendering.performance.clip, self.corrector.covered
        frame = (start + end) // 2 if self._is_posed else corrector.playhead.frame
        highest = start + clip.joints[start:end, corrector.side.wrist, 1].argmax()
        poses = replace(clip.at(np.array([frame, highest])), lengths=rendering.right.clip.reference_lengths())
        part, still = corrector.part, (0, 0, 0)
        blank = Turn(by=still) if part == "palm" else Move.model_validate({"joint": part, "by": still})
        made = corrector.fitted(blank)
        return _Gesture(self._handle(), poses, corrector.corrections, made, self.session.sentence)

    def _handle(self) -> tuple[object, ...]:
        corrector = self.corrector
        when = None if self._is_posed else (corrector.playhead.frame, corrector.covered)
        return self.session.selected, corrector.side, corrector.part, when

    def _is_current(self, gesture: _Gesture) -> bool:
        return gesture.handle == self._handle() and gesture.sentence == self.session.sentence

    def _follow(self) -> None:
        if self._gesture and not self._is_current(self._gesture):
            self._gesture = None
            self.cancel()
        elif not self.held and self.session.current:
            self._show_rendering()

    def _show_rendering(self) -> None:
        if self.preview is not None:
            self.preview = None
            self.previewed.emit()


def _both_turns(first: tuple[float, ...], second: np.ndarray) -> tuple[float, ...]:
    from scipy.spatial.transform import Rotation  # slow to import

    before, after = (Rotation.from_rotvec(turn, degrees=True) for turn in (first, second))
    return tuple((after * before).as_rotvec(degrees=True).round(1).tolist())


def _rounded(metres: np.ndarray) -> tuple[float, ...]:
    return tuple(round(each, 3) + 0.0 for each in metres.tolist())  # adding zero drops the sign of -0.0
