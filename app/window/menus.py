"""The menus. Their actions are all that the window can be told to do, and buttons and keys go through them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence

from signstudio.app.window import dialogs
from signstudio.app.window.help import show_about, show_shortcuts
from signstudio.app.window.widgets.controls import tip
from signstudio.app.window.widgets.theme import CHOICES
from signstudio.core.scene.camera import VIEWS

if TYPE_CHECKING:
    from signstudio.app.window.main_window import MainWindow

VIEW_TITLES = {name: name.replace("-", " ").capitalize() for name in VIEWS} | {"signer": "Signer's eye"}
TURN = 15  # degrees


class Menus(dict[str, QAction]):
    def __init__(self, window: "MainWindow") -> None:
        self.window, self.studio, self._polite = window, window.studio, list[QAction]()
        for title, fill in {"&File": self._file, "&Edit": self._edit, "&Play": self._play, "&View": self._view}.items():
            self._menu = window.menuBar().addMenu(title)
            fill()
        self.panels = window.menuBar().addMenu("&Window")
        self._menu = window.menuBar().addMenu("&Help")
        self._add("shortcuts", "&Keys and mouse", "F1", lambda: show_shortcuts(window))
        self._add("about", "&About", "", lambda: show_about(window))
        for signal in (self.studio.session.changed, self.studio.viewpoint.changed, self.studio.playhead.ranges_changed):
            signal.connect(self._follow)

    def press(self, event: QKeyEvent) -> bool:
        """Act on a plain key that the focused control had no use for."""
        key = QKeySequence(event.key() | (event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier).value)
        action = next((action for action in self._polite if key in action.shortcuts() and action.isEnabled()), None)
        if action:
            action.trigger()
        return action is not None

    def _file(self) -> None:
        window, add, files = self.window, self._add, self.window.files
        add("new", "&New project", "Ctrl+N", files.new)
        add("open", "&Open…", "Ctrl+O", lambda: files.open(dialogs.ask_clips(window, "Open", projects=True)))
        self.recent = self._menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        ask_more = partial(dialogs.ask_clips, window, "Add")
        add("add", "A&dd clips to the sentence…", "Ctrl+Shift+O", lambda: files.open(ask_more(), append=True))
        self._menu.addSeparator()
        add("save", "&Save project", "Ctrl+S", files.save)
        add("save as", "Save project &as…", "Ctrl+Shift+S", partial(files.save, renaming=True))
        add("export", "&Export…", "Ctrl+E", files.export, why="Save the right pane's clip in any format.")
        self._menu.addSeparator()
        add("lexicon folder", "Open a lexicon &folder…", "", lambda: files.open(dialogs.ask_folder(window, "Lexicon")))
        ask_index = partial(dialogs.ask_file, window, "Lexicon", "Lexicons (*.zip *.csv *.tsv)")
        add("lexicon file", "Open a lexicon &zip or index…", "", lambda: files.open(ask_index()))
        add("no lexicons", "&Close the lexicons", "", self.studio.editor.close_lexicons)
        add("model", "Open a &model…", "", lambda: files.open(dialogs.ask_model(window)))
        add("starters", "&Use the starter models", "", self.studio.editor.use_starters)
        ask_table = partial(dialogs.ask_file, window, "Limit table", dialogs.TABLES)
        add("open limits", "Open a &limit table…", "", lambda: files.open(ask_table()), "Open…")
        add("save limits", "Save the limit &table…", "", files.save_limits, "Save…")
        self._menu.addSeparator()
        add("quit", "&Quit", "Ctrl+Q", window.close)

    def _edit(self) -> None:
        studio, session, editor, add = self.studio, self.studio.session, self.studio.editor, self._add
        self["undo"] = session.history.createUndoAction(self.window)
        self["redo"] = session.history.createRedoAction(self.window)
        self["undo"].setShortcut(QKeySequence("Ctrl+Z"))
        self["redo"].setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._menu.addActions([self["undo"], self["redo"]])
        self._menu.addSeparator()
        add("type", "Type &glosses", "Ctrl+L", self.window.type_glosses)
        add("search", "Search the li&brary", "Ctrl+F", self.window.search_library)
        add("command", "Copy as &command", "Ctrl+Shift+C", self.window.files.copy_command)
        self._menu.addSeparator()
        add("previous sign", "Select the &previous sign", "Shift+Left", partial(studio.go_to_sign, -1))
        add("next sign", "Select the &next sign", "Shift+Right", partial(studio.go_to_sign, 1))
        add("reroll", "Re-roll the &sign", "Ctrl+R", editor.reroll)
        add("reroll gap", "Re-roll the &transition before it", "Ctrl+Shift+R", partial(editor.reroll, transition=True))
        add("earlier", "Move it &earlier", "Alt+Left", lambda: editor.move(session.selected - 1))
        add("later", "Move it &later", "Alt+Right", lambda: editor.move(session.selected + 1))
        add("remove", "Re&move it", "Del", editor.remove)

    def _play(self) -> None:
        studio, playhead, add = self.studio, self.studio.playhead, self._add
        add("play", "&Play or pause", "Space", lambda: playhead.play(not playhead.playing))
        add("back", "Frame &back", "Left", lambda: playhead.stop_at(playhead.frame - 1))
        add("on", "Frame &on", "Right", lambda: playhead.stop_at(playhead.frame + 1))
        add("first", "&First frame", "Home", lambda: playhead.stop_at(0))
        add("last", "&Last frame", "End", lambda: playhead.stop_at(playhead.frames))
        self._menu.addSeparator()
        why = "Loop the selected sign. Shift-drag on the ruler loops any range."
        add("loop", "Loop the &sign", "L", studio.toggle_loop, "Loop", why).setCheckable(True)
        add("loop from", "Loop f&rom here", "I", playhead.loop_from_here)
        add("loop to", "Loop &to here", "O", playhead.loop_to_here)
        self._menu.addSeparator()
        add("next violation", "&Next violation", "Ctrl+J", studio.go_to_violation)
        add("previous violation", "Pre&vious violation", "Ctrl+Shift+J", partial(studio.go_to_violation, True))
        add("worst violation", "&Worst violation", "Ctrl+K", studio.go_to_worst)
        add("no joint", "&Deselect the joint", "Esc", partial(studio.viewpoint.choose, None))
        self._menu.addSeparator()
        add("time in", "Zoom &into the timeline", "]", partial(playhead.zoom, 2))
        add("time out", "Zoom o&ut of the timeline", "[", partial(playhead.zoom, 0.5))

    def _view(self) -> None:
        viewpoint, add = self.studio.viewpoint, self._add
        for number, (name, camera) in enumerate(VIEWS.items(), start=1):
            add(name, VIEW_TITLES[name], f"Ctrl+{number}", partial(viewpoint.look, camera))
        self._menu.addSeparator()
        for name, title, key, why in (
            ("close_ups", "&Close-ups", "C", "Follow each hand in a corner of the pane."),
            ("trails", "&Trails", "T", "Draw the wrists' last second. The left one is dashed."),
            ("ghost", "&Ghost", "G", "Lay the left clip over the right one, see-through."),
        ):
            add(name, title, key, partial(self._toggle, name), why=why).setCheckable(True)
        why = "Show the figure as in a mirror, to sign along with. It does not change the clip."
        add("mirror", "&Mirror", "M", viewpoint.flip, why=why).setCheckable(True)
        self._menu.addSeparator()
        add("zoom in", "Zoom &in", "Ctrl+=", lambda: viewpoint.look(viewpoint.camera.zoomed(1.25)))
        add("zoom out", "Zoom &out", "Ctrl+-", lambda: viewpoint.look(viewpoint.camera.zoomed(0.8)))
        for way, turn in {"Left": (TURN, 0), "Right": (-TURN, 0), "Up": (0, -TURN), "Down": (0, TURN)}.items():
            add(f"turn {way}", f"Turn {way.lower()}", f"Ctrl+{way}", partial(self._turn, *turn), polite=True)
        self._menu.addSeparator()
        self._menu, group = self._menu.addMenu("Th&eme"), QActionGroup(self.window)
        for choice in CHOICES:
            action = group.addAction(add(choice, f"&{choice.title()}", "", partial(self.window.set_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == self.studio.preferences.get("theme", "system"))

    def _add(
        self,
        name: str,
        title: str,
        key: str,
        do: Callable[[], object],
        short: str = "",
        why: str = "",
        polite: bool = False,
    ) -> QAction:
        """A key without Ctrl is `polite`: it is left to the focused control, and reaches `press` only if unused."""
        action = self[name] = self._menu.addAction(title)
        action.setShortcut(QKeySequence(key))
        action.setIconVisibleInMenu(False)
        action.setToolTip(tip(f"{why or action.iconText()} {f'({key})' * bool(key)}".strip()))
        if short:
            action.setIconText(short)
        if key and (polite or not key.startswith(("Ctrl", "F1"))):
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._polite.append(action)
        action.triggered.connect(lambda: do())
        action.triggered.connect(self._follow)
        return action

    def _toggle(self, option: str) -> None:
        self.studio.viewpoint.switch(option, not self.studio.viewpoint.options[option])

    def _turn(self, yaw: float, pitch: float) -> None:
        self.studio.viewpoint.look(self.studio.viewpoint.camera.orbited(yaw, pitch))

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self.studio.preferences.recent:
            action = self.recent.addAction(name.replace("&", "&&"))
            action.triggered.connect(lambda _=False, name=name: self.window.files.open([Path(name)]))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _follow(self) -> None:
        studio, session = self.studio, self.studio.session
        # Export stays on while the sentence is signed anew, or it would blink at every edit.
        signing_anew = session.worker.busy and not session.unknown and self["export"].isEnabled()
        enabled = dict.fromkeys(("export", "command"), session.current is not None or signing_anew)
        enabled |= dict.fromkeys(("earlier", "later", "remove"), bool(session.item) and not session.unknown)
        enabled |= {"reroll": studio.editor.can_reroll(), "reroll gap": studio.editor.can_reroll(transition=True)}
        for name, state in enabled.items():
            self[name].setEnabled(state)
        checked = {"mirror": studio.viewpoint.camera.mirrored, "loop": studio.playhead.loop is not None}
        for name, state in (studio.viewpoint.options | checked).items():
            self[name].setChecked(state)
