"""Starts, stops and resumes a training run, and plots it as it goes."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from PySide6.QtWidgets import QLineEdit, QProgressBar

from signstudio import resources
from signstudio.app.window import dialogs
from signstudio.app.window.panels.teaching import TeachingForm
from signstudio.app.window.state.run_commands import FINE_TUNE, TEACH, Recipe
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import button, column, explained, plain_label, row
from signstudio.app.window.widgets.form import Form
from signstudio.app.window.widgets.panel import Panel
from signstudio.app.window.widgets.theme import BAD, FAINT
from signstudio.core.models.header import Kind
from signstudio.core.support.wording import first_few

if TYPE_CHECKING:
    from signstudio.app.window.panels.curves import Curves

HOW = "Choose a folder that has one sub-folder of clips for each gloss, or a corpus, and press Start."


class TrainingPanel(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio.training.changed, studio.teacher.changed, studio.session.vocabulary_changed)
        self.teaching = TeachingForm(studio)
        self.training, self.recipe, self.form = studio.training, Recipe(), Form("Train a model")
        training, recipe, form = self.training, self.recipe, self.form
        self.data, self.run = QLineEdit(placeholderText="a folder of clips"), QLineEdit()
        self.data.textChanged.connect(self._choose_data)
        self.run.textChanged.connect(partial(setattr, recipe, "run"))
        folder = button(
            "Folder…", "Choose a folder of clips.", lambda: self._fill(self.data, dialogs.ask_folder(self, "Clips"))
        )
        ask_corpus = partial(dialogs.ask_file, self, "Corpus", "Corpora (*.h5 *.hdf5);;All files (*)")
        corpus = button("File…", "Choose a corpus file.", lambda: self._fill(self.data, ask_corpus()))
        form.add("Data", "A folder with a sub-folder of clips for each gloss, or a corpus made by prepare.", self.data)
        form.rows.addRow("", row(folder, corpus))
        kinds = [(kind, kind) for kind in get_args(Kind) if (resources.PRESETS / kind).is_dir()]
        form.choice("Model", "What to train.", kinds.copy, lambda: recipe.kind, self._choose_kind)
        why = (
            "Fine-tuning goes on from the sentence's model, and moves its old signs too. A preset starts from nothing."
        )
        form.choice("Recipe", why, self._presets, lambda: recipe.preset, partial(setattr, recipe, "preset"))
        form.add("Run folder", "A new folder for the run's models, checkpoint and log.", self.run)
        self.options = Form("Run")
        why = "Training steps in all. Raise it to take a finished run further."
        self.options.number(
            "Steps in all", why, 1, 10**8, lambda: recipe.steps, partial(setattr, recipe, "steps"), "auto"
        )
        why = "Use the run's newest checkpoint in the window, and sign the sentence again whenever there is a new one."
        self.options.switch("Follow the newest checkpoint", why, lambda: training.following, training.follow)

        self.start = button("Start", "Prepare the data if need be, and train.", self._start)
        self.stop = button("Stop", "Write a checkpoint and end the run.", training.stop)
        self.resume = button("Resume", "Go on from the last checkpoint.", lambda: training.resume(recipe))
        self.attach = button("Open run…", "Watch a run that was started earlier, or from a terminal.", self._attach)
        self.start.setObjectName("main")
        self.state, self.fault = plain_label(colour=FAINT, wrap=True), plain_label(colour=BAD, wrap=True)
        self.bar = explained(QProgressBar(textVisible=False), "Training progress", "The share of the steps done.")
        self.bar.setFixedHeight(8)
        buttons = row(self.start, self.stop, self.resume, self.attach)
        self._column = column(
            self.teaching, form, self.options, buttons, self.bar, self.state, self.fault, None, spacing=6
        )
        self.setLayout(self._column)
        self.curves: Curves | None = None
        self._plotted: object = None

    def follow(self) -> None:
        super().follow()
        training, status = self.training, self.training.status
        self.form.setVisible(not training.running)
        self.teaching.setVisible(not training.running)
        self.options.show_rows(not training.running, "Steps in all")
        self.stop.setVisible(training.running)
        self.stop.setEnabled(training.phase != "Stopping")
        self.start.setVisible(not training.running)
        self.resume.setVisible(bool(status) and not training.running)
        self.attach.setVisible(not training.owned)
        self.bar.setVisible(bool(training.phase))
        self.bar.setRange(0, status.steps if status and (status.running or not training.running) else 0)
        self.bar.setValue(training.step)
        self.state.setText(self._state())
        self.fault.setText(training.fault or (status.error if status else ""))
        self.fault.setVisible(bool(self.fault.text()))
        self._plot()

    def _state(self) -> str:
        training, status = self.training, self.training.status
        if not (training.phase and training.folder):
            return HOW
        steps = f", step {training.step:,} of {status.steps:,}" if status else "…"
        learned = f"\nNew glosses: {first_few(training.new_glosses, 12)}" if training.new_glosses else ""
        return f"{training.phase}{steps} · {training.folder.name}{learned}\n{training.prepared}".strip()

    def _plot(self) -> None:
        log = self.training.status.log if self.training.status else []
        if log and not self.curves:
            from signstudio.app.window.panels.curves import Curves  # brings pyqtgraph

            self.curves = Curves()
            self._column.insertWidget(self._column.count() - 1, self.curves, 100)
        if self.curves and self._plotted != (plotted := (self.training.folder, log[-1:])):
            self._plotted = plotted
            self.curves.show_log(log)

    def _presets(self) -> list[tuple[str, str]]:
        names = sorted(path.stem for path in (resources.PRESETS / self.recipe.kind).glob("*.toml"))
        onwards = [("teach new signs", TEACH), ("fine-tune every sign", FINE_TUNE)]
        presets = [(f"preset: {name}", name) for name in names if name not in (TEACH, FINE_TUNE)]
        return onwards + presets if self.recipe.kind == "generator" else presets

    def _choose_kind(self, kind: str) -> None:
        self.recipe.kind, self.recipe.preset = kind, TEACH if kind == "generator" else "starter"
        self.follow()

    def _choose_data(self, text: str) -> None:
        """The run goes beside the data, unless the user has said where."""
        self.recipe.data = text
        if not self.run.isModified() and (data := Path(text.strip())).name:
            endings = ["run", *(f"run-{number}" for number in range(2, 1000))]
            names = (data.with_name(f"{data.stem}-{ending}") for ending in endings)
            self.run.setText(str(next((name for name in names if not os.path.lexists(name)), "")))

    def _start(self) -> None:
        self.training.start(self.recipe)
        if self.training.owned:  # the next run needs a folder of its own
            self.run.setModified(False)
            self._choose_data(self.recipe.data)

    def _fill(self, box: QLineEdit, paths: list[Path]) -> None:
        for path in paths:
            box.setText(str(path))

    def _attach(self) -> None:
        for folder in dialogs.ask_folder(self, "Run folder"):
            self.training.attach(folder)
