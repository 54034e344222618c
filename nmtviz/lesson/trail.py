"""One visitor's views, in order. Undo and the browser's Back both walk back along it."""

from collections import deque
from dataclasses import replace

from nmtviz.lesson.view import View

MOST_UNDOS = 50


class Trail:
    def __init__(self, start: View) -> None:
        self.start = self.view = start
        self.earlier: deque[View] = deque(maxlen=MOST_UNDOS)
        self.steps = 0  # the browser makes an entry in its history whenever this grows
        self._gesture = ""

    def go(self, view: View, gesture: str = "") -> None:
        """Moves of one `gesture` in a row, such as the keystrokes of a sentence, are one step."""
        if view == self.view:
            return
        if not gesture or gesture != self._gesture:
            self.earlier.append(self.view)
            self.steps += 1
        self.view, self._gesture = view, gesture

    def tidy(self, asked: View, shown: View) -> None:
        """`asked` was drawn as `shown`. A slow run must not undo a move that was made meanwhile."""
        if self.view is asked:
            self.view = shown

    def undo(self) -> None:
        if self.earlier:
            self.view, self._gesture = self.earlier.pop(), ""
            self.steps += 1

    def arrive(self, view: View) -> None:
        """The browser has gone back or forward to `view`."""
        if self.earlier and view == self.earlier[-1]:
            self.earlier.pop()
        elif view != self.view:
            self.earlier.append(self.view)
        self.view, self._gesture = view, ""

    def reconnect(self, view: View) -> None:
        """The page was at `view` when it lost the server, and this trail began at an older one."""
        self.view = replace(view, **self.view.differences(self.start))
