"""The old name of `Lane`, until the violation views have moved to it."""

from signstudio.app.window.timeline.lane import Lane

Track = Lane
