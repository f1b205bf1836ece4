"""Choosing who signs, and the export dialog."""

import numpy as np
from PIL import Image

from tests.scene.characters import write_character


def green(pixels):
    return ((pixels[..., 1] > 100) & (pixels[..., 0] < 50) & (pixels[..., 2] < 50)).sum()


def test_a_dropped_character_signs_is_exported_and_is_remembered(user, tmp_path):
    text = user.text
    user.drop(write_character(tmp_path / "robot.glb", without=["LeftRing"]))
    assert (user.text, user.window.toolbar.signer.currentText()) == (text, "robot")
    assert "left ring" in user.notices.text
    assert green(user.pixels(user.right.view)) > 500

    def choose(dialog):
        dialog.form.controls["Size"].setCurrentText("480p (854 × 480)")
        dialog.form.controls["Background"].setCurrentText("Transparent")
        assert green(user.pixels(dialog.preview)) > 500
        return True

    user.in_export_dialog = choose
    user.export(tmp_path / "a.png")
    pixels = np.asarray(Image.open(tmp_path / "a.png"), int)
    assert (pixels.shape, pixels[0, 0, 3]) == ((480, 854, 4), 0)
    assert green(pixels) > 500
    user.in_export_dialog = lambda _: False
    user.export(tmp_path / "cancelled.mp4")
    assert not (tmp_path / "cancelled.mp4").exists()

    user.quit()
    user.launch()
    assert user.studio.viewpoint.avatar.name == "robot"
    (tmp_path / "broken.vrm").write_bytes(b"glTF")
    user.drop(tmp_path / "broken.vrm")
    assert "broken.vrm" in user.notices.text
    assert user.studio.viewpoint.avatar.name == "robot"
    user.menu("signer mannequin")
    assert green(user.pixels(user.right.view)) == 0
