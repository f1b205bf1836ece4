"""Opens files into a session, saves its project and exports from it, all in the background."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from signstudio.app.window.state.opening import Opened
from signstudio.app.window.state.preferences import Preferences
from signstudio.app.window.state.session import Session, example_for
from signstudio.app.window.state.worker import Worker
from signstudio.core.body.limits import save_limits
from signstudio.core.formats.files import save
from signstudio.core.projects.project import Project
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.sentence import Item

if TYPE_CHECKING:
    from signstudio.core.scene.shot import Shot

Stamp = tuple[int, int, int]


class Documents(QObject):
    told = Signal(str)  # something went well
    failed = Signal(str)
    language_needed = Signal(object, list)
    clips_opened = Signal(str)
    named = Signal()
    changed_on_disk = Signal(object, object)  # the project's path, and what was to follow its saving

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session)
        self.session, self.preferences, self.worker = session, preferences, Worker(self)
        self.path: Path | None = None  # of the project
        self.writing = False
        self._stamps = dict[Path, Stamp | None]()  # of projects, as they were last read or written; the worker's own
        self.worker.busy_changed.connect(lambda busy: setattr(self, "writing", self.writing and busy))

    @property
    def unsaved(self) -> bool:
        return not self.session.history.isClean()

    def new(self) -> None:
        """It waits its turn, so that a save still under way cannot lend its name to the new project."""
        self._submit(lambda: self.session.library.keeping({}), lambda library: self._begin(Project(), library, None))

    def open(self, paths: list[Path], append: bool = False, language: str | None = None) -> None:
        """Anything but a project. Opening into an empty session is not work that could be lost."""
        session = self.session
        project, library = session.project, session.library

        def use(opened: Opened) -> None:
            blank, example = session.project.text == "" and not session.history.count(), session.text == session.example
            changed = opened.applied(session.project, keep_text=append and not example)
            if not opened.clips and (example or blank) and (opened.models or opened.lexicons):
                changed = changed.changed(text=example_for(library.header(changed.sentence.model)))
            session.refresh()
            session.start(changed) if blank else session.edit("opening", **dict(changed))
            self._report(opened)

        self._submit(lambda: Opened.read(paths, project, library, language), use)

    def open_to_compare(self, path: Path) -> None:
        """A model or a recording for the left pane."""
        session = self.session
        project, library = session.project, session.library

        def use(opened: Opened) -> None:
            session.refresh()
            if model := opened.models.get("generator"):
                session.compare(against="model", model=model)
            elif opened.clips:
                session.compare(
                    against="recording", recording=Item(kind="clip", label=path.stem, file=opened.clips[0][0])
                )
            else:
                self.failed.emit("\n".join(opened.faults) or f"{path}: only a generator or a clip can be compared with")

        self._submit(lambda: Opened.read([path], project, library, None), use)

    def open_project(self, path: Path, then: Callable[[], object] | None = None, autosaved: bool = False) -> None:
        """Work that comes back from an autosave is still unsaved."""

        def read() -> tuple[Project, Library, str]:
            from signstudio.core.projects.file import load_project  # brings h5py

            stamp = _stamp(path)
            loaded = load_project(path, self.session.library, self.preferences.folder / "models")
            self._stamps[path.resolve()] = stamp
            return loaded

        def use(loaded: tuple[Project, Library, str]) -> None:
            project, library, remark = loaded
            self._begin(project, library, None if autosaved else path)
            if autosaved:
                self.session.history.resetClean()
            if then:
                then()
            if remark:
                self.failed.emit(remark)

        self._submit(read, use)

    def save(self, path: Path, then: Callable[[], object] | None = None, regardless: bool = False) -> None:
        """If someone else has written the file since this window did, it is replaced only `regardless`."""
        project, write = self.session.project, self.writer(path)

        def write_unless_changed() -> list[str] | None:
            known, found = self._stamps.get(path.resolve()), _stamp(path)
            if known and found and known != found and not regardless:
                return None
            lacking = write()
            self._stamps[path.resolve()] = _stamp(path)
            return lacking

        def saved(lacking: list[str] | None) -> None:
            if lacking is None:
                self.changed_on_disk.emit(path, then)
                return
            self._name(path)
            if self.session.project == project:
                self.session.history.setClean()
            else:
                self.session.history.resetClean()
            self.told.emit(f"Saved {path}")
            if lacking:
                self.failed.emit(f"The project was saved without these, which could not be read: {', '.join(lacking)}")
            if then and not (self.unsaved or lacking):
                self.writing = self.worker.busy
                then()

        self._submit(write_unless_changed, saved, writing=True)

    def writer(self, path: Path) -> Callable[[], list[str]]:
        """A job that saves the project as it is now."""
        project, library, rendering = self.session.project, self.session.library, self.session.current

        def write() -> list[str]:
            from signstudio.core.projects.file import save_project  # brings h5py

            return save_project(path, project, library, rendering.right.clip if rendering else None)

        return write

    def export(self, path: Path, overwrite: bool, shot: "Shot | None" = None) -> None:
        if rendering := self.session.current:
            self._submit(
                lambda: save(path, rendering.right.clip, overwrite=overwrite, shot=shot),
                lambda _: self.told.emit(f"Exported to {path}"),
                writing=True,
            )
        else:
            self.failed.emit("Nothing was exported, since the sentence has not been signed as it stands.")

    def save_limits(self, path: Path) -> None:
        limits = self.session.sentence.refinement.limits
        self._submit(lambda: save_limits(path, limits), lambda _: self.told.emit(f"Saved {path}"), writing=True)

    def cancel(self) -> None:
        self.worker.cancel()
        self.told.emit("Cancelled.")

    def _submit(self, work: Callable[[], object], done: Callable[..., object], writing: bool = False) -> None:
        self.writing |= writing
        self.worker.submit(work, done, self.failed.emit)

    def _begin(self, project: Project, library: Library, path: Path | None) -> None:
        self.session.start(project, library)
        self._name(path)

    def _name(self, path: Path | None) -> None:
        self.path = path
        if path:
            self.preferences.remember([str(path.absolute())])
        self.named.emit()

    def _report(self, opened: Opened) -> None:
        session, files = self.session, [file for file, _ in opened.clips]
        self.preferences.remember([*files, *opened.lexicons, *opened.models.values()])
        if files:
            session.select(max(len(session.sentence.items) - len(files), 0))
        for file in files:
            self.clips_opened.emit(file)
        if opened.models or opened.lexicons:
            self.told.emit(f"{len(session.known):,} glosses can be typed.")
        if opened.faults:
            self.failed.emit("\n".join(opened.faults))
        for path, languages in opened.undecided:
            self.language_needed.emit(path, languages)


def _stamp(path: Path) -> Stamp | None:
    """What changes whenever a file is written."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
