"""Teaches signs to the generator at once, from a folder or from the open lexicons."""

from signstudio.app.window import dialogs
from signstudio.app.window.state.remembered import language_name
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import button, plain_label, row
from signstudio.app.window.widgets.form import Form
from signstudio.app.window.widgets.theme import FAINT

HOW = "Adds signs to {language} at once, and leaves the old ones as they are."
UNABLE = "This model has no sign encoder, so it is taught by a run: see below."


class TeachingForm(Form):
    def __init__(self, studio: Studio) -> None:
        super().__init__("Teach new signs")
        self.session, self.teacher = studio.session, studio.teacher
        why = "Choose a folder with a clip, or a sub-folder of clips, for each gloss."
        self.folder = button("Teach a folder…", why, self._teach_folder)
        why = "Let the generator make the signs of the open lexicons, which are then closed."
        self.lexicons = button("Teach the lexicons", why, self.teacher.teach_lexicons)
        self.report = plain_label(colour=FAINT, wrap=True)
        self.rows.addRow(row(self.folder, self.lexicons))
        self.rows.addRow(self.report)

    def follow(self) -> None:
        teacher = self.teacher
        self.folder.setEnabled(teacher.able)
        self.lexicons.setEnabled(teacher.able and bool(self.session.project.lexicons))
        how = HOW.format(language=language_name(self.session.language) if self.session.language else "the model")
        self.report.setText((teacher.report or how) if teacher.able else UNABLE)

    def _teach_folder(self) -> None:
        for folder in dialogs.ask_folder(self, "Signs to teach"):
            self.teacher.teach_folder(folder)
