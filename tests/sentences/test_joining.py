from itertools import pairwise

import numpy as np
import pytest

from signstudio.core import Clip, InputError, Piece, audit, load
from signstudio.core.body.skeleton import RIGHT, WRISTS, bone_lengths, mirror
from signstudio.core.clip.rest import signing_range, wrist_heights
from signstudio.core.evaluation.metrics.gaps import gap_errors, linear, random_blocks
from signstudio.core.evaluation.metrics.motion import change
from tests.bodies import SAMPLES, needs_data, sign

A, B, C = sign(1, name="A"), sign(2, both=True, name="B"), sign(3, name="C")


@pytest.mark.parametrize("fps", [25.0, 60.0, 5.0])
@pytest.mark.parametrize("gap", [0, 1, 7, 40])
def test_untrimmed_clips_come_back_unchanged_with_new_frames_between(joiner, gap, fps):
    a, b = Clip(A.joints[:30], fps), Clip(1.1 * B.joints[33:], fps)
    joined = joiner.join([a, b], gap=gap, trim=False, refiner="off")
    assert np.array_equal(joined.joints[:30], a.joints)
    assert np.array_equal(joined.joints[30 + gap :], b.joints)
    assert [(span.start, span.end) for span in joined.spans] == [(0, 30), (30 + gap, 57 + gap)]
    assert not joined.observed[30 : 30 + gap].any()


def test_single_frames_can_be_joined(joiner):
    joined = joiner.join([Clip(A.joints[[30]]), Clip(B.joints[[25]])], gap=5, trim=False)
    assert len(joined) == 7
    assert change(joined.joints[:, WRISTS]).max() < 0.2


def test_signers_and_frame_rates_come_out_as_the_first(joiner):
    tall = Clip(1.25 * sign(2, frames=144, both=True).joints, 60, name="tall")
    joined = joiner.join([A, tall, C])
    assert (joined.fps, joined.glosses) == (25, ("A", "tall", "C"))
    assert np.allclose(bone_lengths(joined.joints), A.reference_lengths(), atol=1e-5)
    assert audit(joined).count == 0
    (start, end), span = signing_range(B.joints, 25), joined.spans[1]
    assert abs(span.end - span.start - (end - start)) <= 2
    middle = joined.joints[(span.start + span.end) // 2]
    assert np.abs(middle - B.joints[(start + end) // 2]).max() < 0.03


def test_signs_are_kept_and_hands_stay_up_between_them(joiner):
    joined = joiner.join([A, B, C])
    for clip, span in zip((A, B, C), joined.spans, strict=True):
        start, end = signing_range(clip.joints, 25)
        assert np.abs(joined.joints[span.start + 3 : span.end - 3] - clip.joints[start + 3 : end - 3]).max() < 1e-3
    assert wrist_heights(joined.joints)[joined.spans[0].start : joined.spans[-1].end].max(axis=1).min() > -1.15
    acceleration = change(joined.joints[:, WRISTS], 2).max(axis=1)
    seams = [acceleration[a.end - 2 : b.start].max() for a, b in pairwise(joined.spans)]
    assert max(seams) <= max(acceleration[span.start : span.end - 2].max() for span in joined.spans)


def test_a_longer_way_takes_more_frames(joiner):
    near, far = (joiner.join([A, other]).settings["gaps"][0] for other in (A, A.mirrored()))
    assert far > near + 1


def test_each_clip_can_have_its_own_trim_gap_speed_and_side(joiner):
    joined = joiner.join([Piece(A, trim=(20, 40)), Piece(C, trim=(15, 45), gap=3, speed=2, mirror=True), B], gap=9)
    assert [(span.start, span.end) for span in joined.spans[:2]] == [(0, 20), (23, 38)]
    assert joined.spans[2].start == 47
    assert joined.joints[30, 7, 1] > joined.joints[30, 4, 1] + 0.2


def test_mirroring_is_never_done_unasked(joiner):
    pieces = [Piece(B), Piece(A), Piece(C.mirrored()), Piece(C.mirrored(), mirror=True)]
    joined = joiner.join(pieces)
    frame = joined.spans[2].start + 12
    assert joined.joints[frame, RIGHT.wrist, 1] < -0.5
    assert np.allclose(joiner.join(pieces, mirror=True, refiner="off").joints, mirror(joined.unrefined().joints))


def test_a_pause_holds_the_hands_still(joiner):
    joined = joiner.join([Piece(A, pause=0.6), C])
    end = joined.spans[0].end
    assert change(joined.joints[end + 6 : end + 12, WRISTS]).max() < 0.002


def test_hidden_frames_are_never_read(joiner):
    hidden = np.arange(60) % 20 > 11
    hidden[-1] = False
    garbled = np.where(hidden[:, None, None], 9, A.joints).astype(np.float32)
    assert np.allclose(joiner.model.fill(garbled, hidden), joiner.model.fill(A.joints, hidden), atol=1e-5)


@pytest.mark.parametrize("options", [{"clips": []}, {"gap": -1}, {"seed": -1}, {"padding": "cubic"}])
def test_bad_requests_are_refused(joiner, options):
    with pytest.raises(InputError):
        joiner.join(**{"clips": [A, B]} | options)


def test_a_trim_outside_the_clip_is_refused():
    with pytest.raises(InputError, match="frames 50 to 70 of 60"):
        Piece(A, trim=(50, 70))


@needs_data
@pytest.mark.parametrize("frames", [10, 20])
def test_it_beats_linear_interpolation_on_a_language_it_never_saw(joiner, frames):
    clips = [clip for split in ("train", "dev") for clip in load(SAMPLES / "phoenix14t" / f"{split}.skels")]
    trials = random_blocks(clips * 20, frames)
    assert (gap_errors(joiner.model.fill, trials) < gap_errors(linear, trials)).all()
